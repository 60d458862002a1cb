//! What `why` prints.

use super::text::{BOLD, CYAN};
use super::{Paths, inert};
use crate::story::Story;

pub(crate) fn text(story: &Story, paths: &Paths) -> String {
    let mut text = String::new();
    for chapter in &story.chapters {
        text += &format!("{BOLD}{}{BOLD:#}\n", inert(&chapter.title));
        let mut topic = "";
        for step in &chapter.steps {
            let label = if std::mem::replace(&mut topic, step.topic) == step.topic { "" } else { step.topic };
            text += &format!("  {CYAN}{label:<14}{CYAN:#} {}\n", inert(&step.text));
            text.extend(step.location.iter().map(|location| format!("{:19}{}\n", "", paths.place(location))));
        }
        text.push('\n');
    }
    text
}
