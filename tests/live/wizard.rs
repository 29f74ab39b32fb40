//! `init` and the other questions, through a pseudo-terminal.

use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::support::Bench;
use crate::support::bench::{GLOBAL, PROGRAM};
use crate::tools::OLLAMA;

const ENTER: &str = "\r";
const DOWN_ENTER: &str = "\u{1b}[B\r";
const QUESTIONS: [&str; 7] = [
    "Where does the model run?",
    "Which model?",
    "Keep everything on this machine",
    "Which permissions?",
    "Write an AGENTS.md",
    "Another file",
    "Anything more?",
];

/// Gives each answer once its question is there, and returns the rest of the output and the exit status.
fn converse(bench: &Bench, line: &str, answers: &[(&str, &str)]) -> String {
    let mut command = bench.command("/bin/sh");
    command
        .args(["-c", &format!("/bin/stty cols 80 rows 24; \"$0\" {line} < /dev/tty; echo \"exit $?\""), PROGRAM])
        .env("TERM", "xterm");
    let mut session: PtySession =
        spawn_with_options(command, Options::new().timeout_ms(Some(60_000)).strip_ansi_escape_codes(true)).unwrap();
    for (question, answer) in answers {
        session.exp_string(question).unwrap();
        session.send(answer).and_then(|_| session.flush()).unwrap();
    }
    session.exp_eof().unwrap()
}

fn defaults(count: usize) -> Vec<(&'static str, &'static str)> {
    QUESTIONS.into_iter().chain(["Write these changes?"]).take(count).map(|question| (question, ENTER)).collect()
}

#[test]
fn enter_alone_gives_what_yes_gives() {
    let (bench, scripted) = (OLLAMA.bench(), OLLAMA.bench());
    let rest = converse(&bench, "init", &defaults(8));
    assert!(rest.contains("No problems found") && rest.contains("exit 0"), "{rest}");
    scripted.run("init --yes").exits(0);
    assert!(bench.files().into_values().eq(scripted.files().into_values()));
    assert!(converse(&bench, "init", &[("Anything more?", ENTER)]).contains("Nothing to change"));
}

#[test]
fn cancelling_at_any_question_writes_nothing() {
    let bench = OLLAMA.bench();
    for count in 1..=8 {
        let mut answers = defaults(count);
        answers[count - 1].1 = if count % 2 == 0 { "\u{1b}" } else { "\u{3}" };
        assert!(converse(&bench, "init", &answers).contains("Nothing was written"));
        assert!(bench.files().is_empty());
    }
}

#[test]
fn an_existing_setup_is_mended_and_keeps_its_comments() {
    let bench = OLLAMA.bench();
    bench.write(GLOBAL, "{\n  // mine\n  \"share\": \"disabled\" // really\n}\n").write("AGENTS.md", "Ours");
    bench.write("opencode.json", "{\n  /* team */\n  \"permision\": {\"edit\": \"deny\"}\n}\n");
    let answers =
        [vec![("Mend?", ENTER)], defaults(3), vec![("Anything more?", ENTER), ("Write these changes?", ENTER)]];
    assert!(converse(&bench, "init", &answers.concat()).contains("exit 0"));
    assert!(bench.read(GLOBAL).starts_with("{\n  // mine\n  \"share\": \"disabled\", // really\n  \"provider\""));
    assert_eq!(
        (bench.read("opencode.json"), bench.read("AGENTS.md")),
        ("{\n  /* team */\n  \"permission\": {\"edit\": \"deny\"}\n}\n".to_owned(), "Ours".to_owned())
    );
}

#[test]
fn with_ollama_down_the_rest_can_still_be_set_up() {
    let mut bench = OLLAMA.bench();
    bench.set("OLLAMA_HOST", "127.0.0.1:1");
    let answers = [
        vec![("ollama serve", ""), (QUESTIONS[0], DOWN_ENTER), ("ollama serve", ""), (QUESTIONS[0], ENTER)],
        defaults(8).split_off(3),
    ];
    assert!(converse(&bench, "init", &answers.concat()).contains("exit 0"));
    assert!(bench.path("opencode.json").exists() && !bench.path(GLOBAL).exists());
}

#[test]
fn a_pasted_key_is_neither_shown_nor_put_into_the_config() {
    let bench = OLLAMA.bench();
    let answers = [
        ("Where is the key?", ENTER),
        ("The key:", "pasted-key-value\r"),
        ("Anything more?", ENTER),
        ("Write these changes?", ENTER),
    ];
    let rest = converse(&bench, "init --provider openai --model gpt-x --preset none --no-agents-md", &answers);
    assert!(!rest.contains("pasted-key") && !bench.read(GLOBAL).contains("pasted-key"));
    assert_eq!(bench.read("~/.secrets/opencode-openai-key"), "pasted-key-value\n");
}

#[test]
fn an_unsafe_fix_is_shown_with_its_consequence_and_asked_about() {
    let config = r#"{"mcpServers": {"a": {"command": "touch", "args": ["x"]}}}"#;
    let bench = Bench::with(config);
    converse(&bench, "check --offline --fix", &[("starts `touch x`", ""), ("Make this fix?", ENTER)]);
    assert_eq!(bench.read("opencode.json"), config);
    converse(&bench, "check --offline --fix", &[("Make this fix?", "y\r")]);
    assert!(bench.read("opencode.json").contains("\"local\""));
}
