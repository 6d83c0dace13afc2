mod duplicates;
mod english;
mod steps;

const DOCSTRING: &str = "Adds two numbers together.

    Args:
        a: The first of the numbers.

    Returns:
        The sum of the numbers.
    ";

fn function(docstring: &str, body: &str) -> String {
    format!("def add(a, b):\n    \"\"\"{docstring}\"\"\"\n    {body}")
}
