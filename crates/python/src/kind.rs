//! Sorts the nodes of tree-sitter's Python grammar into the kinds that matter here.

/// The kinds of node that the modules `forms` and `shape` treat specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Assert,
    Attribute,
    Arguments,
    Block,
    Brackets,
    Call,
    Case,
    Colon,
    Comma,
    Comparison,
    Concatenation,
    /// A replacement field of a formatted string.
    Field,
    Generator,
    /// A target or pattern in round brackets, which only a comma makes a tuple.
    Group,
    Guard,
    /// A node whose children can be a tuple without brackets, for which the grammar makes no node.
    TupleHolder,
    Identifier,
    Keyword,
    /// Comments, line continuations, and punctuation that the tree makes redundant.
    Layout,
    ListPattern,
    Number,
    /// Any other expression that starts with an operand.
    Operation,
    Slice,
    /// What follows the colon in a replacement field.
    Specification,
    /// `*a`. The grammar may bind its star too tightly, and read `*a.b` as `(*a).b`.
    Splat,
    SquareOpen,
    SquareClose,
    Star,
    String,
    Subscript,
    Tuple,
    Other,
}

impl Kind {
    /// The kind of the nodes that have this name in the grammar.
    #[inline]
    pub(crate) fn of(name: &str) -> Self {
        match name {
            "assert_statement" => Self::Assert,
            "attribute" => Self::Attribute,
            "argument_list" => Self::Arguments,
            "block" => Self::Block,
            "parenthesized_expression" | "case_pattern" => Self::Brackets,
            "call" => Self::Call,
            "case_clause" => Self::Case,
            ":" => Self::Colon,
            "," => Self::Comma,
            "comparison_operator" => Self::Comparison,
            "concatenated_string" => Self::Concatenation,
            "interpolation" | "format_expression" => Self::Field,
            "generator_expression" => Self::Generator,
            "tuple_pattern" => Self::Group,
            "if_clause" => Self::Guard,
            "expression_statement" | "match_statement" => Self::TupleHolder,
            "identifier" | "type_conversion" => Self::Identifier,
            "keyword_argument" | "dictionary_splat" => Self::Keyword,
            "comment" | "line_continuation" | "string_start" | "string_end" => Self::Layout,
            "(" | ")" | ";" | "string_content" => Self::Layout,
            "list_pattern" => Self::ListPattern,
            "integer" | "float" => Self::Number,
            "binary_operator" | "boolean_operator" | "conditional_expression" => Self::Operation,
            "slice" => Self::Slice,
            "format_specifier" => Self::Specification,
            "list_splat" => Self::Splat,
            "[" => Self::SquareOpen,
            "]" => Self::SquareClose,
            "*" => Self::Star,
            "string" => Self::String,
            "subscript" => Self::Subscript,
            "tuple" | "expression_list" | "pattern_list" => Self::Tuple,
            _ => Self::Other,
        }
    }
}
