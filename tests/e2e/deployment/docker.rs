//! The Dockerfile and the compose file, as far as they can be checked without Docker.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{assert_has, nimatron, output, project_file};

#[test]
fn compose_publishes_both_ports_and_leaves_the_grace_to_the_file() {
    let compose = project_file("docker-compose.yml");
    let pairs = || compose.lines().filter_map(|line| line.trim().split_once(": "));
    let variables = pairs().filter(|(name, _)| name.starts_with("NIMATRON_"));
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, project_file("config/nimatron.toml").replace("\"5s\"", "\"59s\"")).unwrap();

    let mut command = nimatron(&["check-config"]);
    command.envs(variables.map(|(name, value)| (name, value.trim_matches('"'))));
    let settings = output(command.env("NIMATRON_CONFIG", file.path()), b"").replace('"', "");
    assert_has(&settings, "shutdown_grace = 59s\n");
    let (_, wait) = pairs().find(|(key, _)| *key == "stop_grace_period").unwrap();
    assert!(humantime::parse_duration(wait).unwrap().as_secs() >= 65);

    let dockerfile = project_file("Dockerfile");
    let exposed = dockerfile.lines().find(|line| line.starts_with("EXPOSE ")).unwrap();
    for (setting, port) in [("port", "4000"), ("web_listen", "4080")] {
        assert_has(&settings, &format!("\n{setting} = {port}\n"));
        assert_has(&compose, &format!("- \"{port}:{port}\""));
        assert_has(exposed, port);
    }
}

/// `build` would ask the registry about the base images at every `up`. The default would look
/// there for an image called `nimatron`, which is not ours.
#[test]
fn compose_starts_a_built_image_without_the_network_and_an_upgrade_rebuilds_it() {
    assert_has(&project_file("docker-compose.yml"), "\n    pull_policy: never\n");
    let manual = project_file("docs/operating.md");
    assert_has(manual.split_once("\n## Upgrading").unwrap().1, "docker compose up -d --build");
}

#[test]
fn the_image_gets_every_file_that_the_build_embeds() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap();
    let ignore = project_file(".dockerignore");
    let sent: Vec<_> = ignore.lines().filter_map(|line| line.strip_prefix('!')).collect();
    let embedded = embedded_by(&root.join("src"));
    assert!(embedded.iter().any(|file| file.ends_with("index.html")), "{embedded:?}");
    for file in embedded {
        assert!(sent.iter().any(|path| file.starts_with(root.join(path))), "{file:?}");
    }
}

/// The files that `include_str!` and `include_bytes!` name under `path`, outside the unit tests.
fn embedded_by(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries.flat_map(|entry| embedded_by(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|it| it != "rs") || path.ends_with("tests.rs") {
        return Vec::new();
    }
    let source = fs::read_to_string(path).unwrap().replace("include_bytes!", "include_str!");
    let names = source.split("include_str!(").skip(1).map(|rest| rest.split('"').nth(1).unwrap());
    names.map(|name| path.with_file_name(name).canonicalize().unwrap()).collect()
}
