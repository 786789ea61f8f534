//! Text that stays text in Markdown.

/// Backticks that nothing in `text` can close.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|next| next != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

pub fn block(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

pub fn code(text: &str) -> String {
    let (fence, padding) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text.replace(['\r', '\n'], " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_fence() {
        assert_eq!(block("mlir", "a\n```\n<b>"), "````mlir\na\n```\n<b>\n````\n");
        assert_eq!(code("a`\n# b"), "`` a` # b ``");
    }
}
