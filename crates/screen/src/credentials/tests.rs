use super::*;

/// Tokens are made here so that the source holds none.
fn random(len: usize) -> String {
    let mut random = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| random.alphanumeric()).collect()
}

fn hexadecimal(len: usize) -> String {
    let mut random = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| random.digit(16)).collect()
}

fn found(text: &str) -> Vec<&str> {
    find_credentials(text).map(|range| &text[range]).collect()
}

fn tokens(body: impl Fn(usize) -> String) -> Vec<String> {
    let forms = [
        ("ghp_", 36),
        ("github_pat_", 82),
        ("glpat-", 20),
        ("npm_", 36),
        ("xoxb-8301-9274-", 24),
        ("AIza", 35),
        ("sk_live_", 24),
        ("sk-", 48),
        ("sk-proj-", 120),
        ("sk-ant-api03-", 95),
        ("hf_", 34),
        ("wandb_v1_", 77),
        ("pypi-AgEIcHlwaS5vcmc", 90),
    ];
    let mut tokens = forms.map(|(start, len)| start.to_owned() + &body(len)).to_vec();
    tokens.push(format!("SG.{}.{}", body(22), body(43)));
    tokens.push("AKIA".to_owned() + &body(16).to_uppercase());
    tokens
}

fn key(label: &str, body: &str) -> String {
    format!("-----BEGIN {label}-----{body}-----END {label}-----")
}

#[test]
fn every_expression_of_the_table_compiles_and_needs_a_body() {
    assert!(formats::formats().all(|format| !format.regex().is_match(b"")));
}

#[test]
fn each_kind_is_found_where_it_stands_alone() {
    for token in tokens(random) {
        assert_eq!(found(&token), [&token]);
        assert_eq!(found(&format!("é = '{token}' + \"a\\n{token}\"")), [&token; 2]);
        assert_eq!(found(&format!("word{token}")), [""; 0]);
        assert_eq!(found(&token[..token.len() / 3]), [""; 0]);
    }
}

#[test]
fn placeholders_and_ordinary_code_are_passed_over() {
    let mut texts = tokens(|len| "x".repeat(len));
    texts.extend(tokens(|len| random(len - 7) + "EXAMPLE"));
    texts.push(format!("sk_test_{} hf_hub_download task-{}", random(24), random(48)));
    texts.push("twitter_token = settings.default_token_for_the_account".to_owned());
    texts.push(format!("datadog_trace = '{}' postgres://user:password@host", hexadecimal(32)));
    texts.push("twitter_api_key = settings.SOCIAL_AUTH_TWITTER_KEY_V2".to_owned());
    texts.push("discord_token = getDiscordBotTokenFromEnv()".to_owned());
    texts.push("mistral_tokenizer = 'Mixtral-8x7B-Instruct-v0.1'".to_owned());
    for password in ["[YOUR-PASSWORD]", "$DB_LOGIN_WORD", "${LOGIN_2}", "%(login)s", "MyPassw0rd"] {
        texts.push(format!("postgres://app:{password}@host"));
    }
    texts.push(format!("base64,{}/EZAK{}+{}", random(90), random(54), random(9)));
    for text in texts {
        assert_eq!(found(&text), [""; 0]);
    }
}

#[test]
fn a_neighbour_gives_a_secret_away() {
    let (id, secret) = ("AKIA".to_owned() + &random(16).to_uppercase(), random(40));
    assert_eq!(found(&format!("other = '{secret}'")), [""; 0]);
    assert_eq!(found(&format!("connect('{secret}',\n '{id}')")), [&secret, &id]);
    assert_eq!(found(&format!("env['AWS_SECRET_ACCESS_KEY'] = '{secret}'")), [&secret]);
    assert_eq!(found(&format!("postgres://app:{secret}@db/main")), [&secret]);
    assert_eq!(found(&format!("redis://:{secret}@db")), [&secret]);
    assert_eq!(found(&format!("SECRET_KEY = getenv('KEY', '{secret}')")), [&secret]);
    assert_eq!(found(&format!("keys.get('aws_secret_key') == '{secret}'")), [&secret]);
    let secret = hexadecimal(32);
    assert_eq!(found(&format!("{{\"Datadog-Api-Key\": \"{secret}\"}}")), [&secret]);
}

#[test]
fn a_password_is_found_in_any_url() {
    for password in
        [random(9), format!("{}${}", random(9), random(11)), format!("a@{}:!", random(9))]
    {
        for (user, host) in
            [("app", "db"), ("{user}", "{host}"), ("%s", "%s"), ("a@b.c", "' + host")]
        {
            assert_eq!(found(&format!("'mysql://{user}:{password}@{host}'")), [&password]);
        }
    }
}

#[test]
fn an_encoded_key_is_found_with_all_its_lines() {
    // These are the three ways in which Base64 spells a PEM label, and the start of an RSA key.
    let starts =
        ["LS0gUFJJVkFURSBLRVkt", "LSBSSVZBVEUgS0VZ", "LSBQUklWQVRFIEtFWS0t", "MIIEpAIBAAKCAQEA"];
    for (start, gap) in starts.into_iter().zip(["", "\n", "\\n", "'\n    '"]) {
        let data = [random(60), start.to_owned() + &random(50), random(64), random(7)].join(gap);
        assert_eq!(found(&format!("KEY='{data}'\nimport os")), [&data]);
        assert_eq!(found(&format!("LABEL = '{start}'")), [""; 0]);
    }
}

#[test]
fn a_private_key_needs_a_body_and_one_of_its_labels() {
    for separator in ["\n", "\\n", "\n+", "\\n\"\n    \""] {
        let body = ["", &random(64), &random(20), ""].join(separator);
        let whole = key("RSA PRIVATE KEY", &body);
        assert_eq!(found(&whole), [&whole[..whole.find("-----END").unwrap()]]);
        assert!(found(&whole[20..])[0].contains(&random(64)));
        assert_eq!(found(&key("PUBLIC KEY", &body)), [""; 0]);
    }
    for body in ["", "\n...\n", "\nyour key here\n", &"A".repeat(64)] {
        assert_eq!(found(&key("PRIVATE KEY", body)), [""; 0]);
    }
}

#[test]
fn no_part_of_a_credential_passes_for_clean() {
    let body = String::from_iter((0..30).map(|line| format!("\n{}", random(64 + line))));
    let secrets =
        [key("PRIVATE KEY", &body), format!("a://b:{}@c", random(9)), tokens(random).join("\n")];
    let file = secrets.join(&"\nx = 1".repeat(300)).replace("x = 1", "x = 1 ");
    for at in find_credentials(&file).flatten().step_by(7) {
        assert!(may_hold_credentials(file.as_bytes(), &[at..at, at..at + 1]), "{at}");
    }
    let clean = file.find("x = 1").unwrap() + 900;
    assert!(!may_hold_credentials(file.as_bytes(), &[clean..clean, clean..clean + 9]));
}

#[test]
fn every_line_of_a_credential_has_a_sign_of_it() {
    let body = String::from_iter((0..30).map(|line| format!("\n{}", random(64 + line))));
    let secrets =
        [key("PRIVATE KEY", &body), tokens(random).join("\n"), "SECRET_KEY = (".to_owned()];
    for line in secrets.iter().flat_map(|it| it.lines()) {
        assert!(has_sign_of_credential(format!("+{line}\n").as_bytes()), "{line}");
    }
    assert!(!has_sign_of_credential(
        b"+x = SparseCategoricalCrossentropy('https://a.org/task-1')\n"
    ));
}

#[test]
fn every_line_cut_from_a_concealed_key_is_still_found() {
    let body = format!("\n{}\n{}\n{}\n", random(64), random(65), random(8));
    let mut file = format!("KEY = '{}'", key("PRIVATE KEY", &body)).into_bytes();
    conceal_credentials(&mut file);
    for line in String::from_utf8(file).unwrap().lines().skip(1).take(3) {
        let mut line = format!("+{line}");
        mask_credentials(&mut line);
        assert_eq!(line.trim_end_matches('*'), "+");
    }
}

#[test]
fn masking_any_text_keeps_its_lines_and_leaves_nothing_to_find() {
    let mut pieces = tokens(random);
    pieces.extend(
        ["-----BEGIN ", "-----END ", "PRIVATE KEY", "-----", "\n", "é", " "].map(String::from),
    );
    pieces.push(random(64));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let words = (0..random.usize(..12)).map(|_| random.choice(&pieces).unwrap().as_str());
        let mut text = Vec::from_iter(words).join(" ");
        let (lines, secrets) = (text.lines().count(), found(&text).len());
        mask_credentials(&mut text);
        assert_eq!(text.lines().count(), lines);
        assert!(secrets == 0 || found(&text).len() < secrets, "{text}");
    }
}
