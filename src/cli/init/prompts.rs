//! Questions, each of which takes its default when there is nobody to ask.

use inquire::{MultiSelect, Password, PasswordDisplayMode, Select, Text};

use crate::cli::context::{Context, Failure};
use crate::cli::writing::{self, answered};
use crate::source::printable;
use crate::terminal::Page;

pub struct Prompts<'a> {
    pub context: &'a Context,
    pub asks: bool,
}

impl Prompts<'_> {
    pub fn show(&self, page: &Page) {
        anstream::eprint!("{}", page.text);
    }

    pub fn say(&self, text: &str) -> Result<(), Failure> {
        self.context.print_page(|page| _ = page.line(text))
    }

    pub fn confirm(&self, question: &str, default: bool) -> Result<bool, Failure> {
        if self.asks { writing::confirm(question, default) } else { Ok(default) }
    }

    /// The index of the choice. The first is the default.
    pub fn select(&self, question: &str, choices: Vec<String>) -> Result<usize, Failure> {
        if !self.asks {
            return Ok(0);
        }
        let choices = choices.iter().map(|choice| printable(choice)).collect();
        answered(Select::new(question, choices).with_page_size(10).raw_prompt()).map(|choice| choice.index)
    }

    pub fn select_any(&self, question: &str, choices: Vec<&str>) -> Result<Vec<usize>, Failure> {
        if !self.asks {
            return Ok(Vec::new());
        }
        let prompt = MultiSelect::new(question, choices).with_help_message("Space ticks one, Enter goes on");
        answered(prompt.without_filtering().raw_prompt())
            .map(|chosen| chosen.iter().map(|choice| choice.index).collect())
    }

    /// Asks until there is no `objection` to the answer.
    pub fn text_until(
        &self,
        question: &str,
        default: &str,
        objection: &dyn Fn(&str) -> Option<String>,
    ) -> Result<String, Failure> {
        if !self.asks {
            return Ok(default.to_owned());
        }
        loop {
            let prompt = Text { default: Some(default).filter(|default| !default.is_empty()), ..Text::new(question) };
            let answer = answered(prompt.prompt())?.trim().to_owned();
            match objection(&answer) {
                Some(why) => self.say(&why)?,
                None => return Ok(answer),
            }
        }
    }

    pub fn secret(&self, question: &str) -> Result<String, Failure> {
        let prompt = Password::new(question).with_display_mode(PasswordDisplayMode::Masked).without_confirmation();
        answered(prompt.with_validator(inquire::required!("Paste the key, or press Esc.")).prompt())
    }
}
