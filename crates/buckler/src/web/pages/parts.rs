//! Markup that every game's pages share.

use maud::{Markup, html};

pub fn logo(size: u32) -> Markup {
    html! { img src="/assets/icon.svg" alt="" width=(size) height=(size); }
}

/// A dialog that a `data-open=(id)` button opens. A child of class `roomy` widens it.
pub fn dialog(id: &str, title: &str, body: Markup) -> Markup {
    html! { dialog id=(id) aria-label=(title) { (dialog_contents(title, body)) } }
}

/// A dialog to draw only while the draft holds `path`. It opens at once, and closing it clears `path`.
pub fn drafted_dialog(path: &str, title: &str, body: Markup) -> Markup {
    html! { dialog id={ "drafted-" (path.replace(' ', "-")) } aria-label=(title) data-shown data-clear=(path) { (dialog_contents(title, body)) } }
}

fn dialog_contents(title: &str, body: Markup) -> Markup {
    html! {
        h2 { (title) }
        (body)
        button.quiet.close type="button" aria-label="Close" data-close { "✕" }
    }
}

/// A control with its label above it.
pub fn field(label: &str, control: Markup) -> Markup {
    html! { label.field { span { (label) } (control) } }
}

/// A button that drops a list of buttons and links.
pub fn menu(label: &str, items: Markup) -> Markup {
    html! {
        details.menu {
            summary.button title=(label) { span aria-hidden="true" { "☰" } span.unseen { (label) } }
            div { (items) }
        }
    }
}

/// A bar of hit points. It is decoration: say the number beside it.
pub fn bar(now: i32, most: i32) -> Markup {
    let percent = (i64::from(now) * 100 / i64::from(most.max(1))).clamp(i64::from(now > 0), 100);
    html! {
        span.bar.hurt[(26..=50).contains(&percent)].low[percent <= 25] aria-hidden="true" { i style={ "width:" (percent) "%" } {} }
    }
}
