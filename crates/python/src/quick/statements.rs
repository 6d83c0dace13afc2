//! The statements and block headers that the quick parser knows.

use super::{Parsed, Parser, Start};
use crate::kind::Kind;
use crate::tree::Node;

impl Parser<'_> {
    /// Parses one statement or header, with its line break.
    pub(super) fn statement(&mut self) -> Parsed {
        let start = self.start();
        if self.is_at("async") {
            self.take()?;
            matches!(self.token.text, "def" | "for" | "with").then_some(())?;
        }
        let name = match self.token.text {
            "@" => return self.decorated(),
            "def" => self.function_header().map(|()| "function_definition"),
            "for" => self.for_header().map(|()| "for_statement"),
            "with" => self.with_header().map(|()| "with_statement"),
            "if" => self.take().and_then(|()| self.expression()).map(|()| "if_statement"),
            _ => return self.simple_statement(),
        }?;
        self.expect(":")?;
        let block = self.start();
        if self.is_at("\n") { self.skip() } else { self.simple_statement() }?;
        self.close(block, "block")?;
        self.close(start, name)
    }

    fn decorated(&mut self) -> Parsed {
        let start = self.start();
        self.take()?;
        self.expression()?;
        self.close(start, "decorator")?;
        self.expect_layout("\n")?;
        self.is_at("def").then(|| self.statement())??;
        self.close(start, "decorated_definition")
    }

    fn simple_statement(&mut self) -> Parsed {
        let start = self.start();
        match self.token.text {
            "assert" => {
                self.take()?;
                self.expression()?;
                self.more_items("", Self::expression)?;
                self.close(start, "assert_statement")
            }
            keyword @ ("return" | "raise") => {
                self.take()?;
                self.expression_list()?;
                let name = if keyword == "return" { "return_statement" } else { "raise_statement" };
                self.close(start, name)
            }
            // These names can also start statements of their own.
            "type" | "match" => None,
            _ => {
                self.assignment()?;
                (self.tree.latest().name() != "expression_list").then_some(())?;
                self.close(start, "expression_statement")
            }
        }?;
        self.expect_layout("\n")
    }

    /// Parses an assignment, or only its left side if no `=` follows.
    fn assignment(&mut self) -> Parsed {
        let start = self.start();
        self.expression_list()?;
        let name = match self.token.text {
            "=" => "assignment",
            "+=" | "-=" | "*=" | "/=" | "|=" => "augmented_assignment",
            _ => return Some(()),
        };
        is_target(self.tree.latest()).then(|| self.take())??;
        self.nested(Self::assignment)?;
        self.close(start, name)
    }

    fn expression_list(&mut self) -> Parsed {
        self.bare_tuple(Self::expression)
    }

    /// Parses one item, or several that make a tuple without brackets.
    fn bare_tuple(&mut self, item: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.start();
        item(self)?;
        if self.is_at(",") {
            self.more_items("", item)?;
            self.close(start, "expression_list")?;
        }
        Some(())
    }

    /// Parses `for`, its variables and `in`.
    pub(super) fn for_variables(&mut self) -> Parsed {
        self.take()?;
        self.bare_tuple(Self::primary)?;
        is_target(self.tree.latest()).then(|| self.expect("in"))?
    }

    fn for_header(&mut self) -> Parsed {
        self.for_variables()?;
        self.expression_list()
    }

    fn with_header(&mut self) -> Parsed {
        self.take()?;
        let start = self.start();
        // A bracket here may group the items, or belong to the first.
        (!self.is_at("(")).then(|| self.items("", Self::with_item))??;
        self.close(start, "with_clause")
    }

    fn with_item(&mut self) -> Parsed {
        let start = self.start();
        self.primary()?;
        if self.is_at("as") {
            self.take()?;
            let target = self.start();
            self.primary()?;
            self.close(target, "as_pattern_target")?;
            self.close(start, "as_pattern")?;
        }
        self.close(start, "with_item")
    }

    fn function_header(&mut self) -> Parsed {
        self.take()?;
        self.name()?;
        let start = self.start();
        self.expect_layout("(")?;
        self.items(")", Self::typed_parameter)?;
        self.expect_layout(")")?;
        self.close(start, "parameters")?;
        if self.is_at("->") {
            self.take()?;
            self.annotation()?;
        }
        Some(())
    }

    fn typed_parameter(&mut self) -> Parsed {
        let start = self.start();
        self.parameter()?;
        if !self.is_at(":") || self.tree.latest().kind() != Kind::Identifier {
            return Some(());
        }
        self.take()?;
        self.annotation()?;
        match self.is_at("=") {
            true => self.value_after_sign(start, "typed_default_parameter"),
            false => self.close(start, "typed_parameter"),
        }
    }

    pub(super) fn parameter(&mut self) -> Parsed {
        let start = self.start();
        let splat = match self.token.text {
            "*" => "list_splat_pattern",
            "**" => "dictionary_splat_pattern",
            _ => {
                self.name()?;
                return match self.is_at("=") {
                    true => self.value_after_sign(start, "default_parameter"),
                    false => Some(()),
                };
            }
        };
        self.take()?;
        self.name()?;
        self.close(start, splat)
    }

    /// Takes a sign such as `=` and the expression after it, which end the node at `start`.
    pub(super) fn value_after_sign(&mut self, start: Start, name: &'static str) -> Parsed {
        self.take()?;
        self.expression()?;
        self.close(start, name)
    }

    /// The grammar has rules of its own for `[` and `|` in an annotation, so only names are read.
    fn annotation(&mut self) -> Parsed {
        let start = self.start();
        if self.is_at("None") { self.leaf("none") } else { self.name() }?;
        while self.is_at(".") {
            self.attribute(start)?;
        }
        self.close(start, "type")
    }
}

/// Whether an expression can be assigned to.
fn is_target(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Identifier | Kind::Attribute | Kind::Subscript => true,
        Kind::Tuple => node.first_child().is_some() && node.operands().all(is_target),
        _ => false,
    }
}
