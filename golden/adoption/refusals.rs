//! A bad config file ends the run, naming its line and key.

use super::*;

#[test]
fn a_bad_file_is_refused_by_line_and_key() {
    let slash = |keys| entry("slash-name", keys);
    let cases: [(String, u32, &str); 22] = [
        ("\nexcludes = []".into(), 2, "unknown key `excludes`"),
        ("\n[[allows]]".into(), 2, "unknown key `allows`"),
        ("\n\nlint.level = 1".into(), 3, "unknown key `lint`"),
        (slash("subjects = 'a'"), 4, "unknown key `subjects`"),
        (slash("exclude = ['a']"), 4, "`exclude`; move it above"),
        ("\n[[allow]]\nreason = 'a'".into(), 2, "no `rule`"),
        (slash("[[allow]]\nrule = 'crd-ref'"), 4, "no `reason`"),
        ("allow = [\n{ rule = 'crd-ref' }]".into(), 2, "no `reason`"),
        ("[[allow]]\nrule = 'crd-ref'\nreason = ' '".into(), 3, "`reason` is empty"),
        (entry("slash-names", ""), 2, "did you mean `slash-name`?"),
        (entry("*", ""), 2, "`rule` names the unknown rule `*`"),
        (slash("subject = ['a']"), 4, "`subject` must be one string"),
        (slash("subject = '[a'"), 4, "`subject` has the bad glob `[a`"),
        (slash("path = 'a/{b'"), 4, "`path` has the bad glob"),
        (slash("path = '!a'"), 4, "`path` has the bad glob"),
        (slash("path = ''"), 4, "`path` has the bad glob"),
        ("\nexclude = 'a'".into(), 2, "`exclude` must be a list"),
        ("exclude = [\n'a',\n1]".into(), 3, "`exclude` must be a list"),
        ("exclude = [\n'a',\n'[b']".into(), 3, "`exclude` has the bad glob `[b`"),
        ("\n[allow]\nrule = 'crd-ref'".into(), 2, "start each entry with `[[allow]]`"),
        (slash("subject = Cart"), 4, "not valid TOML at `subject`"),
        (slash("rule = 'crd-ref'"), 4, "not valid TOML at `rule`"),
    ];
    let project = shop();
    for (text, line, words) in cases {
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            project.write(CONFIG, &text);
            let run = project.run(&["check", "--accept"]);
            assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{text:?}");
            let is_named = run.stderr.starts_with(&format!("{CONFIG}:{line}:")) && run.stderr.contains(words);
            assert!(is_named, "{text:?}: {}", run.stderr);
            assert_eq!(project.read(CONFIG), text);
        }
    }
}

#[test]
fn what_is_not_a_text_file_is_refused_by_name() {
    let (not_utf8, directory) = (shop(), shop());
    not_utf8.write(CONFIG, b"\xff\xfee\0x\0");
    directory.write(&format!("{CONFIG}/inside"), "");
    for project in [not_utf8, directory] {
        let run = project.run(&["check", "-C", "apis"]);
        assert_eq!(run.status, 2);
        assert!(run.stderr.starts_with(&format!("../{CONFIG}:")), "{}", run.stderr);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let project = shop();
    let braces = format!("{}a{}", "{a,".repeat(50_000), "}".repeat(50_000));
    let texts = [
        format!("\n\n\nexclude = {}", "[".repeat(50_000)),
        format!("\n\n\nexclude = ['{braces}']"),
        entry("slash-name", &format!("subject = '{braces}'")),
        entry("slash-name", &format!("path = '{braces}'")),
    ];
    for text in texts {
        project.write(CONFIG, &text);
        let run = project.run(&["check"]);
        assert_eq!(run.status, 2);
        assert!(run.stderr.starts_with(&format!("{CONFIG}:4:")) && run.stderr.len() < 500, "{:.600}", run.stderr);
    }
}

#[test]
fn a_file_cut_off_anywhere_is_read_or_refused() {
    let (project, text) = (shop(), include_str!("version-1.toml"));
    for end in (0..text.len()).step_by(11) {
        project.write(CONFIG, &text[..end]);
        let run = project.run(&["check"]);
        assert!(run.status == 1 || (run.status == 2 && run.stderr.starts_with(CONFIG)), "{end}: {}", run.stderr);
    }
}
