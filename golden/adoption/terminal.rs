//! Colour, help and completions.

use super::*;

/// The commands that `--help` lists.
fn commands(project: &Project) -> Vec<String> {
    let help = project.run(&["--help"]).stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let commands: Vec<_> = names.filter(|&name| name != "help").map(str::to_owned).collect();
    assert!(commands.contains(&"completions".to_owned()), "{help}");
    commands
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    // CLICOLOR_FORCE stands in for a terminal.
    let cases: [(&[&str], &[&str], bool); 6] = [
        (&[], &[], false),
        (&[], &["CLICOLOR_FORCE"], true),
        (&[], &["CLICOLOR_FORCE", "NO_COLOR"], false),
        (&["--color", "always"], &[], true),
        (&["--color=always"], &["NO_COLOR"], true),
        (&["--color", "never"], &["CLICOLOR_FORCE"], false),
    ];
    let project = shop();
    for (flags, variables, expected) in cases {
        for args in [&["check"][..], &["check", "missing"], &["check", "--help"], &["check", "--unknown"]] {
            let mut command = project.command(&[args, flags].concat());
            let output =
                command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
            let has_colour = [output.stdout, output.stderr].concat().contains(&0x1b);
            assert_eq!(has_colour, expected, "{args:?} {flags:?} {variables:?}");
        }
    }
}

#[test]
fn colour_changes_no_text_and_never_reaches_data() {
    let project = shop();
    let stdout = |format, when| project.run(&["check", "--format", format, "--color", when]).stdout;
    assert_eq!(anstream::adapter::strip_str(&stdout("text", "always")).to_string(), stdout("text", "never"));
    for format in ["json", "github", "sarif"] {
        assert_eq!(stdout(format, "always"), stdout(format, "never"));
    }
}

#[test]
fn each_help_starts_from_an_example_of_its_command() {
    let project = Project::new("");
    for command in commands(&project) {
        let help = project.run(&[&command, "--help"]).stdout;
        let opening = help.split("\n\n").next().unwrap();
        assert!(opening.starts_with("Example") && opening.contains(&format!("goapi-names {command}")), "{help}");
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    let project = Project::new("");
    let commands = commands(&project);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = project.run(&["completions", shell]);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        let rule = matches!(shell, "bash" | "zsh" | "fish").then_some("unused-allow");
        for word in commands.iter().map(String::as_str).chain(["accept", "apiserver"]).chain(rule) {
            assert!(run.stdout.contains(word), "{shell} lacks {word}");
        }
    }
    let run = project.run(&["completions", "csh"]);
    assert!(run.status == 2 && run.stderr.contains("bash"), "{}", run.stderr);
}

#[test]
fn the_bash_script_has_a_branch_for_each_state_that_it_sets() {
    let script = Project::new("").run(&["completions", "bash"]).stdout;
    let states = script.lines().filter_map(|line| line.trim().strip_prefix("cmd=\"")?.strip_suffix('"'));
    let states: Vec<_> = states.filter(|state| !state.is_empty()).collect();
    assert!(states.iter().any(|state| state.ends_with("check")));
    for state in states {
        assert!(script.lines().any(|line| line.trim() == format!("{state})")), "{state}");
    }
}
