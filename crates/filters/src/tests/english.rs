use crate::is_english;
use crate::prose::prose;

fn docstring([summary, argument, result]: [&str; 3]) -> String {
    format!(
        "{summary}\n\n    Args:\n        file_path (str, optional): {argument}\n\n    Returns:\n        \
         List[str]: {result}\n\n    Example:\n        >>> read the lines from this file\n        done\n"
    )
}

#[test]
fn prose_leaves_out_what_is_english_in_every_language() {
    let text =
        docstring(["Lit `the file` via os.path.", "Le ``the path`` ou None.", "Les lignes."]);
    assert_eq!(prose(&text), "Lit via Le ou Les lignes ");
    assert_eq!(prose("Un\n```python\nfor each\n```\nx = the value\ndeux"), "Un deux ");
    assert_eq!(prose("Parameters\n----------\nsize : the shape\n    Taille."), "Taille ");
}

#[test]
fn english_stays() {
    for parts in [
        ["Reads the lines of a file.", "Where the file is.", "Its lines, in order."],
        ["Compute tensor norm.", "Input.", "Norm."],
        ["Scales the gradient by the rate α.", "The Fréchet distance to use.", "The new value."],
        ["Close listening server socket.", "None", "None"],
        ["Return α·β + γ for θ.", "α, β, γ and θ.", "φ."],
        ["Generate contour coordinates.", "Input sequence.", "Coordinate tuples."],
        ["", "", ""],
    ] {
        assert!(is_english(&docstring(parts)), "{parts:?}");
    }
}

#[test]
fn other_languages_go() {
    for parts in [
        ["读取文件。", "The path of the file to read.", "Its lines."],
        ["Διαβάζει τις γραμμές.", "Η διαδρομή.", "Οι γραμμές."],
        ["Читает строки файла.", "Путь к файлу.", "Строки."],
        [
            "Lit les lignes d'un fichier.",
            "Le chemin du fichier à lire.",
            "Les lignes dans l'ordre.",
        ],
        ["Liest die Zeilen einer Datei.", "Der Pfad zu der Datei.", "Die gelesenen Zeilen."],
        [
            "Lee las líneas de un archivo.",
            "La ruta del archivo que se lee.",
            "Una lista con ellas.",
        ],
    ] {
        assert!(!is_english(&docstring(parts)), "{parts:?}");
    }
}
