//! `--format sarif`.

use serde_json::{Value, json};

use super::*;

/// The log's one run.
#[track_caller]
fn sarif(project: &Project) -> Value {
    let log = project.run(&["check", "--format", "sarif"]).json();
    assert!(log["version"] == "2.1.0" && log["runs"].as_array().unwrap().len() == 1);
    log["runs"][0].clone()
}

fn fingerprints(project: &Project) -> Vec<String> {
    let of = |result: &Value| result["partialFingerprints"]["subjectHash/v1"].as_str().unwrap().to_owned();
    sarif(project)["results"].as_array().unwrap().iter().map(of).collect()
}

#[test]
fn it_says_what_json_says() {
    let project = shop_with(&entry("bad-marker", ""));
    project.write("charts/crd.yaml", TEMPLATE);
    let (run, report) = (sarif(&project), project.check(&[]));
    let (results, findings) = (run["results"].as_array().unwrap(), report["findings"].as_array().unwrap());
    assert_eq!((results.len(), findings.len()), (3, 3));
    let place = |item: &Value| {
        let region = json!({"startLine": item["line"], "startColumn": item["column"]});
        json!({"artifactLocation": {"uri": item["path"]}, "region": region})
    };
    let each = |list: &Value, of: &dyn Fn(&Value) -> Value| list.as_array().unwrap().iter().map(of).collect::<Value>();
    for (result, finding) in results.iter().zip(findings) {
        assert_eq!((&result["ruleId"], &result["level"]), (&finding["rule"], &finding["severity"]));
        assert_eq!(
            run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
            finding["rule"]
        );
        assert_eq!(result["locations"][0]["physicalLocation"], place(finding));
        let related = each(&result["relatedLocations"], &|related| related["physicalLocation"].clone());
        assert_eq!(related, each(&finding["related"], &place));
        assert_eq!(result["properties"]["subjects"], finding["subjects"]);
        assert!(result["message"]["text"].as_str().unwrap().starts_with(finding["message"].as_str().unwrap()));
    }
    let notification = &run["invocations"][0]["toolExecutionNotifications"][0];
    assert_eq!(notification["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "charts/crd.yaml");
    assert_eq!(project.run(&["check", "--format", "sarif"]).status, 1);
}

#[test]
fn a_clean_run_has_no_results_and_describes_each_rule_as_explain_does() {
    let project = named("apis", &["com.example.T0"]);
    let run = sarif(&project);
    assert_eq!(run["results"], json!([]));
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.len() >= 18);
    for rule in rules {
        let explained = project.run(&["explain", rule["id"].as_str().unwrap()]).stdout;
        for text in [&rule["shortDescription"]["text"], &rule["help"]["markdown"]] {
            let text = text.as_str().unwrap().trim();
            assert!(!text.is_empty() && explained.contains(text), "{rule}");
        }
        // GitHub's limit.
        assert!(rule["fullDescription"]["text"].as_str().unwrap().len() <= 1024, "{rule}");
    }
}

#[test]
fn a_fingerprint_is_the_same_in_every_release_and_when_lines_move() {
    // FNV-1a of the rule, the path and the sorted subjects, each ended by a zero byte; computed with Python.
    let expected = ["0ec67990bf9bd5b7:1", "ff8a052c9805def5:1"];
    let project = shop();
    assert_eq!(fingerprints(&project), expected);
    project.write("apis/v1/doc.go", "// Licence.\r\n\r\n// +k8s:openapi-gen=true\r\npackage v1\r\n");
    project.write("apis/v1/types.go", "package v1\ntype Item struct{}\ntype Cart struct{}\n");
    assert_eq!(fingerprints(&project), expected);
}

#[test]
fn equal_findings_have_different_fingerprints() {
    let prints = fingerprints(&shop_with(&entry("crd-ref", "").repeat(2)));
    assert_eq!((prints.len(), prints.iter().collect::<std::collections::HashSet<_>>().len()), (4, 4));
}

#[test]
fn users_text_is_no_placeholder_link_or_uri_syntax() {
    let result = &sarif(&named("é #1%", &["a/{0}[b](1)"]))["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().contains(r"a/{{0}}\[b\](1)"), "{result}");
    assert_eq!(result["properties"]["subjects"], json!(["a/{0}[b](1)"]));
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "%C3%A9%20%231%25/doc.go");
}

#[test]
fn columns_count_utf16_units() {
    let before = "allow = [{ rule = 'slash-name', reason = 'é日😀' }, ";
    let run = sarif(&shop_with(&format!("\u{feff}{before}{{ rule = 'crd-ref', reason = 'é' }}]")));
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    let region = &run["results"][0]["locations"][0]["physicalLocation"]["region"];
    assert_eq!(region["startColumn"], before.encode_utf16().count() + 1);
}

#[test]
fn a_long_finding_is_cut_short_but_keeps_all_its_subjects() {
    let names: Vec<_> = (0..150).map(|index| format!("a/T{index}")).collect();
    let result = &sarif(&named("apis", &names.iter().map(String::as_str).collect::<Vec<_>>()))["results"][0];
    assert_eq!(result["relatedLocations"].as_array().unwrap().len(), 100);
    assert!(result["message"]["text"].as_str().unwrap().contains("and 50 more"));
    assert_eq!(result["properties"]["subjects"].as_array().unwrap().len(), 150);
}
