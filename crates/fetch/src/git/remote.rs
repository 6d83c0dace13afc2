//! Parses the address of a git repository.
//!
//! A URL may hold a token or a password, and one repository has many spellings. So an address is
//! kept in three forms: the private URL to connect to, the public URL that is safe to show, and the
//! identity by which two addresses are compared.

use std::fmt;
use std::path::PathBuf;

use url::Url;

/// Hosts on which a repository's name is not case-sensitive.
const CASE_INSENSITIVE_HOSTS: [&str; 3] = ["github.com", "gitlab.com", "bitbucket.org"];

/// Where a repository can be fetched from. `Debug` and `Display` show no credentials.
#[derive(Clone)]
pub struct Remote {
    location: Location,
    public_url: String,
    identity: String,
    path: String,
}

#[derive(Clone)]
enum Location {
    Local(PathBuf),
    Network { url: String, secrets: Vec<String> },
}

impl Remote {
    /// Reads an `http://`, `https://`, `ssh://`, `git://` or `file://` URL, or `user@host:path`.
    /// Anything else, a plain path included, is `None`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let Some((scheme, rest)) = text.split_once("://") else { return Self::scp_like(text) };
        // Refuse an `@` after the host. It suggests a token with an unescaped `/`, `?` or `#`,
        // whose first part would be taken for the host and shown in messages.
        let after_host = rest.trim_start_matches(|c| !"/?#".contains(c));
        if after_host.contains('@') && !scheme.eq_ignore_ascii_case("file") {
            return None;
        }
        let mut url = Url::parse(text).ok()?;
        url.set_query(None);
        url.set_fragment(None);
        match url.scheme() {
            "file" => Self::local(url),
            "http" | "https" | "ssh" | "git" => Self::network(url),
            _ => None,
        }
    }

    /// The GitHub repository `owner/name`, over HTTPS.
    pub fn github(full_name: &str) -> Option<Self> {
        let (owner, name) = full_name.trim().trim_end_matches('/').split_once('/')?;
        let made_of = |part: &str, punctuation: &str| {
            !without_git_suffix(part).trim_matches('.').is_empty()
                && part.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
        };
        (made_of(owner, "-_") && made_of(name, "-_."))
            .then(|| Self::parse(&format!("https://github.com/{owner}/{name}")))?
    }

    /// The address without credentials, and without a trailing `/` or `.git`. An SSH user name is
    /// kept.
    pub fn public_url(&self) -> &str {
        &self.public_url
    }

    /// A key that is the same for every spelling of one repository, such as
    /// `github.com/pallets/click`.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// The last two parts of the path: `owner/name`.
    pub fn repo_id(&self) -> String {
        let parts: Vec<_> = self.path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
        parts[parts.len().saturating_sub(2)..].join("/")
    }

    /// Whether this is a `file://` URL, which needs no network.
    pub fn is_local(&self) -> bool {
        matches!(self.location, Location::Local(_))
    }

    /// The address that libgit2 connects to, with its credentials. It must never be shown or
    /// stored.
    pub(super) fn private_url(&self) -> String {
        match &self.location {
            Location::Network { url, .. } => url.clone(),
            Location::Local(path) => {
                // As git does, try the path as it was typed, then with `.git`, then without.
                let spellings =
                    [path.clone(), format!("{}.git", self.path).into(), (&self.path).into()];
                let found = spellings.iter().find(|path| path.exists()).unwrap_or(path);
                found.to_string_lossy().into_owned()
            }
        }
    }

    /// `message` without the credentials, in case a server or libgit2 repeats them.
    pub(super) fn redact(&self, message: &str) -> String {
        let Location::Network { secrets, .. } = &self.location else { return message.to_owned() };
        secrets.iter().fold(message.to_owned(), |message, secret| message.replace(secret, "***"))
    }

    fn local(url: Url) -> Option<Self> {
        let typed = url.to_file_path().ok()?;
        let path = without_git_suffix(typed.to_str()?).to_owned();
        let public_url = without_git_suffix(url.as_str()).to_owned();
        (!path.is_empty()).then(|| Self {
            location: Location::Local(typed),
            identity: public_url.clone(),
            public_url,
            path,
        })
    }

    fn network(url: Url) -> Option<Self> {
        let mut public = url.clone();
        let mut secrets = vec![url.password().unwrap_or_default().to_owned()];
        public.set_password(None).ok()?;
        if url.scheme() != "ssh" {
            // A token is often given as the user name, so that is secret too.
            secrets.push(url.username().to_owned());
            public.set_username("").ok()?;
        }
        secrets.retain(|secret| !secret.is_empty());

        let path = without_git_suffix(url.path()).trim_start_matches('/');
        let host = url.host_str()?.to_ascii_lowercase();
        let hosted =
            CASE_INSENSITIVE_HOSTS.iter().find(|known| host.trim_start_matches("www.") == **known);
        let identity = match (hosted, url.scheme(), url.port()) {
            (Some(host), ..) => format!("{host}/{}", path.to_ascii_lowercase()),
            (_, _, None) | (_, "ssh", Some(22)) | (_, "git", Some(9418)) => {
                format!("{host}/{path}")
            }
            (_, _, Some(port)) => format!("{host}:{port}/{path}"),
        };
        (!path.is_empty()).then(|| Self {
            location: Location::Network { url: url.as_str().trim_end_matches('/').into(), secrets },
            public_url: without_git_suffix(public.as_str()).to_owned(),
            identity,
            path: path.to_owned(),
        })
    }

    /// Parses the form `user@host:path`, which git calls scp-like.
    fn scp_like(text: &str) -> Option<Self> {
        let (authority, path) = text.split_once(':')?;
        if !authority.contains('@') || authority.contains(['/', '\\']) {
            return None;
        }
        let remote = Self::parse(&format!("ssh://{authority}/{}", path.trim_start_matches('/')))?;
        // Keep the address as typed: its path is relative to the home folder, whereas the path of
        // an `ssh://` URL is absolute.
        let url = text.trim_end_matches('/').to_owned();
        Some(Self {
            location: Location::Network { url, secrets: Vec::new() },
            public_url: without_git_suffix(text).to_owned(),
            ..remote
        })
    }
}

fn without_git_suffix(text: &str) -> &str {
    let text = text.trim_end_matches('/');
    text.strip_suffix(".git").unwrap_or(text).trim_end_matches('/')
}

impl fmt::Display for Remote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.public_url)
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Remote").field(&self.public_url).finish()
    }
}
