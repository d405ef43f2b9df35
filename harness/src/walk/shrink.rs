//! Delta debugging: drops steps, and then lines of batches, while the same rule is still broken.

use anyhow::Result;

use super::step::{Action, Step};
use super::walker::{Outcome, Violation};

/// The shortest story found.
pub async fn shrink(
    steps: &[Step],
    outcome: &Outcome,
    violation: &Violation,
    replay: &impl AsyncFn(&[Step]) -> Result<Outcome>,
) -> Result<String> {
    let mut story = outcome.story_of(violation);
    let mut steps: Vec<Step> =
        steps.iter().filter(|it| it.label <= violation.label).cloned().collect();
    let mut still_fails = async |steps: &[Step]| {
        let outcome = replay(steps).await?;
        let same = outcome.violations.iter().find(|it| it.rule == violation.rule);
        anyhow::Ok(same.map(|same| story = outcome.story_of(same)).is_some())
    };
    let mut size = steps.len().div_ceil(2);
    while size > 0 {
        // From the end, so that an undo is dropped before the step that it needs.
        let (mut end, length) = (steps.len().saturating_sub(1), steps.len());
        while end > 0 {
            let start = end.saturating_sub(size);
            let fewer = [&steps[..start], &steps[end..]].concat();
            if still_fails(&fewer).await? {
                steps = fewer;
            }
            end = start;
        }
        if size > 1 || steps.len() == length {
            size /= 2;
        }
    }
    for index in 0..steps.len() {
        let mut line = 0;
        while let Some(shorter) = without_line(&steps, index, line) {
            if still_fails(&shorter).await? {
                steps = shorter;
            } else {
                line += 1;
            }
        }
    }
    Ok(story)
}

fn without_line(steps: &[Step], index: usize, line: usize) -> Option<Vec<Step>> {
    let mut steps = steps.to_vec();
    let Action::Call { arguments, .. } = &mut steps[index].action else { return None };
    let items = arguments.get_mut("items")?.as_array_mut()?;
    (items.len() > line.max(1)).then(|| items.remove(line))?;
    Some(steps)
}
