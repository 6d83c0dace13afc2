//! The address of a repository, kept apart from the credentials in it.

use std::fmt;
use std::path::PathBuf;

use url::Url;

/// Hosts that serve a repository under any case of its name.
const CASELESS_HOSTS: [&str; 3] = ["github.com", "gitlab.com", "bitbucket.org"];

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
        if !text.contains("://") {
            return Self::scp_like(text);
        }
        let mut url = Url::parse(text).ok()?;
        url.set_query(None);
        url.set_fragment(None);
        match url.scheme() {
            "file" => Self::local(url),
            // A later `@` ends a token with an unescaped `/`, `?` or `#`, which would pass for a host.
            _ if text
                .split_once("://")?
                .1
                .trim_start_matches(|c| !"/?#".contains(c))
                .contains('@') =>
            {
                None
            }
            "http" | "https" | "ssh" | "git" => Self::network(url),
            _ => None,
        }
    }

    /// The GitHub repository `owner/name`, over HTTPS.
    pub fn github(full_name: &str) -> Option<Self> {
        let (owner, name) = full_name.trim().trim_end_matches('/').split_once('/')?;
        let made_of = |part: &str, marks: &str| {
            !without_suffix(part).trim_matches('.').is_empty()
                && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        (made_of(owner, "-_") && made_of(name, "-_."))
            .then(|| Self::parse(&format!("https://github.com/{owner}/{name}")))?
    }

    /// The address with no credentials, and no `/` or `.git` at its end. An SSH user name stays.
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

    /// What libgit2 is to connect to, credentials included.
    pub(super) fn private_url(&self) -> String {
        match &self.location {
            Location::Network { url, .. } => url.clone(),
            Location::Local(path) => {
                // As git does, find `name` and `name.git` by either spelling.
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
        let path = without_suffix(typed.to_str()?).to_owned();
        let public_url = without_suffix(url.as_str()).to_owned();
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
            // A token often stands in the user's place.
            secrets.push(url.username().to_owned());
            public.set_username("").ok()?;
        }
        secrets.retain(|secret| !secret.is_empty());

        let path = without_suffix(url.path()).trim_start_matches('/');
        let host = url.host_str()?.to_ascii_lowercase();
        let hosted = CASELESS_HOSTS.iter().find(|known| host.trim_start_matches("www.") == **known);
        let identity = match (hosted, url.scheme(), url.port()) {
            (Some(host), ..) => format!("{host}/{}", path.to_ascii_lowercase()),
            (_, _, None) | (_, "ssh", Some(22)) | (_, "git", Some(9418)) => {
                format!("{host}/{path}")
            }
            (_, _, Some(port)) => format!("{host}:{port}/{path}"),
        };
        (!path.is_empty()).then(|| Self {
            location: Location::Network { url: url.as_str().trim_end_matches('/').into(), secrets },
            public_url: without_suffix(public.as_str()).to_owned(),
            identity,
            path: path.to_owned(),
        })
    }

    fn scp_like(text: &str) -> Option<Self> {
        let (authority, path) = text.split_once(':')?;
        if !authority.contains('@') || authority.contains(['/', '\\']) {
            return None;
        }
        let remote = Self::parse(&format!("ssh://{authority}/{}", path.trim_start_matches('/')))?;
        // This form's path starts at the home folder and a URL's at the root, so the form is kept.
        let url = text.trim_end_matches('/').to_owned();
        Some(Self {
            location: Location::Network { url, secrets: Vec::new() },
            public_url: without_suffix(text).to_owned(),
            ..remote
        })
    }
}

fn without_suffix(text: &str) -> &str {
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
