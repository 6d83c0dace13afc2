//! The operators, calls and subscripts that the quick parser knows.

use super::{Parsed, Parser, Start};
use crate::kind::Kind;
use crate::lexemes::Class;
use crate::tree::Label;

/// How tightly each operator binds, from the loosest. This is the order of tree-sitter's grammar,
/// in which `^` binds tighter than `&`, unlike in Python.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Loosest,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitAnd,
    BitXor,
    Shift,
    Sum,
    Product,
    Unary,
    Power,
}

fn level_between_operands(operator: &str) -> Level {
    match operator {
        "or" => Level::Or,
        "and" => Level::And,
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "is" | "not" => Level::Comparison,
        "|" => Level::BitOr,
        "&" => Level::BitAnd,
        "^" => Level::BitXor,
        "<<" | ">>" => Level::Shift,
        "+" | "-" => Level::Sum,
        "*" | "/" | "//" | "%" | "@" => Level::Product,
        "**" => Level::Power,
        _ => Level::Loosest,
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed {
        let start = self.start();
        if self.is_at("lambda") {
            return self.nested(Self::lambda);
        }
        self.operation()?;
        if !self.is_at("if") {
            return Some(());
        }
        self.take()?;
        self.operation()?;
        self.is_at("else").then_some(())?;
        self.nested(|parser| parser.value_after_sign(start, "conditional_expression"))
    }

    fn lambda(&mut self) -> Parsed {
        let start = self.start();
        self.take()?;
        if !self.is_at(":") {
            let parameters = self.start();
            self.items(":", Self::parameter)?;
            self.close(parameters, "lambda_parameters")?;
        }
        self.is_at(":").then(|| self.value_after_sign(start, "lambda"))?
    }

    /// Parses an expression that is neither a lambda nor a conditional one.
    pub(super) fn operation(&mut self) -> Parsed {
        self.tighter_than(Level::Loosest)
    }

    /// Parses operands, and the operators between them that bind tighter than `floor`.
    fn tighter_than(&mut self, floor: Level) -> Parsed {
        let start = self.start();
        self.nested(|parser| parser.operand(floor))?;
        loop {
            let level = level_between_operands(self.token.text);
            match level {
                _ if level <= floor => return Some(()),
                Level::Comparison => self.comparisons(start),
                Level::Or | Level::And => self.right_side(start, level, "boolean_operator"),
                // `**` groups from the right.
                Level::Power => self.right_side(start, Level::Unary, "binary_operator"),
                _ => self.right_side(start, level, "binary_operator"),
            }?;
        }
    }

    fn operand(&mut self, floor: Level) -> Parsed {
        let start = self.start();
        match self.token.text {
            "not" if floor <= Level::Not => self.right_side(start, Level::Not, "not_operator"),
            "-" | "+" | "~" => self.right_side(start, Level::Unary, "unary_operator"),
            "await" => {
                self.take()?;
                // Before a bracket or a sign, `await` could be a name.
                (self.token.class == Class::Word).then(|| self.tighter_than(Level::Unary))??;
                self.close(start, "await")
            }
            _ => self.primary(),
        }
    }

    /// Takes an operator and its right operand, which end the node at `start`.
    fn right_side(&mut self, start: Start, floor: Level, name: &'static str) -> Parsed {
        self.take()?;
        self.nested(|parser| parser.tighter_than(floor))?;
        self.close(start, name)
    }

    fn comparisons(&mut self, start: Start) -> Parsed {
        while level_between_operands(self.token.text) == Level::Comparison {
            let (operator, first) = (self.start(), self.token.text);
            self.take()?;
            match first {
                "not" => self.second_word(operator, "in", "not in")?,
                "is" if self.is_at("not") => self.second_word(operator, "not", "is not")?,
                _ => {}
            }
            self.tighter_than(Level::Comparison)?;
        }
        self.close(start, "comparison_operator")
    }

    fn second_word(&mut self, operator: Start, word: &str, name: &'static str) -> Parsed {
        self.expect(word)?;
        self.tree.close(operator.0, Label::new(name, false), operator.1..self.taken_end);
        Some(())
    }

    /// Parses an atom with the attributes, calls and subscripts that follow it.
    pub(super) fn primary(&mut self) -> Parsed {
        let start = self.start();
        self.nested(Self::atom)?;
        loop {
            match self.token.text {
                "." => self.attribute(start),
                "(" => self.nested(Self::arguments).and_then(|()| self.close(start, "call")),
                "[" => self.nested(Self::indices).and_then(|()| self.close(start, "subscript")),
                _ => return Some(()),
            }?;
        }
    }

    pub(super) fn attribute(&mut self, start: Start) -> Parsed {
        self.take()?;
        self.name()?;
        self.close(start, "attribute")
    }

    fn arguments(&mut self) -> Parsed {
        let start = self.start();
        self.skip()?;
        let mut name = "argument_list";
        if !self.is_at(")") {
            self.argument()?;
            if self.is_at("for") && self.tree.latest().name() != "keyword_argument" {
                name = "generator_expression";
                self.comprehension()?;
            } else {
                self.more_items(")", Self::argument)?;
            }
        }
        self.expect_layout(")")?;
        self.close(start, name)
    }

    fn argument(&mut self) -> Parsed {
        let start = self.start();
        if matches!(self.token.text, "*" | "**") {
            return self.splat();
        }
        self.expression()?;
        match self.is_at("=") && self.tree.latest().kind() == Kind::Identifier {
            true => self.value_after_sign(start, "keyword_argument"),
            false => Some(()),
        }
    }

    /// Parses `*a` or `**a`.
    pub(super) fn splat(&mut self) -> Parsed {
        let start = self.start();
        let name = if self.is_at("*") { "list_splat" } else { "dictionary_splat" };
        self.take()?;
        self.primary()?;
        (!self.is_at("for")).then(|| self.close(start, name))?
    }

    fn indices(&mut self) -> Parsed {
        self.take()?;
        self.index()?;
        self.more_items("]", Self::index)?;
        self.expect("]")
    }

    fn index(&mut self) -> Parsed {
        let start = self.start();
        if !self.is_at(":") {
            self.expression()?;
            if !self.is_at(":") {
                return Some(());
            }
        }
        for _ in 0..2 {
            if self.is_at(":") {
                self.take()?;
                if !matches!(self.token.text, ":" | "," | "]") {
                    self.expression()?;
                }
            }
        }
        self.close(start, "slice")
    }
}
