#![doc = include_str!("../README.md")]

mod edit;
mod excerpt;
mod html;
mod lines;
mod minhash;
mod terminal;
mod urls;

pub use edit::{common_end, common_start, replacements};
pub use excerpt::{end_of, last_lines, start_of};
pub use html::page;
pub use lines::for_each_line_break;
pub use minhash::minhash;
pub use terminal::{
    counted, escape_code, escape_line, escape_line_keeping_tabs, escape_message, number,
    number_and_share, steers_terminal, table, wrap, write_table,
};
pub use urls::{url_without_credentials, without_credentials};
