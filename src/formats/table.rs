//! Rows of fields from delimited text, as spreadsheets save it and people type it.

use super::text::number;

/// A field takes far more memory than its delimiter, so rows are bounded before they are split.
const LONGEST_ROW: usize = 1 << 18;

pub struct Row {
    pub line: usize,
    /// Trimmed, without the empty ones at the end.
    pub fields: Vec<String>,
    /// Whether there were empty ones at the end.
    pub ends_blank: bool,
    /// Whether the line began with `#`, which is then left out of the first field.
    pub is_comment: bool,
}

/// The rows that hold anything. Fields are split by tabs, semicolons, commas or spaces.
pub fn rows(text: &str) -> Result<impl Iterator<Item = Row>, String> {
    if let Some(line) = text.lines().position(|line| line.len() > LONGEST_ROW) {
        return Err(format!("line {}: a row may have {LONGEST_ROW} bytes at most", line + 1));
    }
    let lines = (1..).zip(text.lines());
    let delimiter = delimiter(text);
    let split: Box<dyn Iterator<Item = _>> = match delimiter {
        None => Box::new(lines.map(|(line, text)| (line, text.split_whitespace().map(str::to_owned).collect()))),
        Some(delimiter) => {
            check_quotes(text, delimiter)?;
            let mut builder = csv::ReaderBuilder::new();
            let records = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
            // Text in memory with rows of any length cannot fail to split.
            Box::new(records.into_records().flatten().map(move |record| {
                let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
                let blank_lines = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
                (line + blank_lines, record.iter().map(str::to_owned).collect())
            }))
        }
    };
    Ok(split.filter_map(move |(line, fields)| tidy(line, fields, delimiter.is_some())))
}

/// A quoted note may run over lines. So a stray quote could silently swallow the rows after it.
fn check_quotes(text: &str, delimiter: u8) -> Result<(), String> {
    let is_row = |part: &str| part.split(char::from(delimiter)).filter(|field| number(field).is_some()).count() >= 2;
    let mut open = None;
    let mut bytes = 0;
    for (number, line) in (1..).zip(text.lines()) {
        bytes = line.len() + if open.is_some() { bytes + 1 } else { 0 };
        if open.is_some() && (bytes > LONGEST_ROW || is_row(line.split('"').next().unwrap_or_default())) {
            break;
        }
        if line.matches('"').count() % 2 == 1 {
            open = open.xor(Some(number));
        }
    }
    open.map_or(Ok(()), |line| Err(format!("line {line}: a quote is not closed on this line")))
}

/// The one that a `sep=` line names, or else the first found in most of the opening lines. Commas go last, since
/// they may be decimal.
pub fn delimiter(text: &str) -> Option<u8> {
    let content = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let sample: Vec<_> = content.take(50).collect();
    let is_common =
        |&mark: &u8| 2 * sample.iter().filter(|line| line.contains(char::from(mark))).count() >= sample.len();
    let named = text.trim_start().trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    let is_mark = |mark: &u8| mark.is_ascii_punctuation() || *mark == b'\t';
    named.map_or_else(|| [b'\t', b';', b','].into_iter().find(is_common), |mark| Some(mark).filter(is_mark))
}

fn tidy(line: usize, mut fields: Vec<String>, is_sheet: bool) -> Option<Row> {
    let first = fields.first()?.trim();
    if first.trim_start_matches('"').starts_with("sep=") {
        return None;
    }
    let is_comment = first.starts_with('#') && !(is_sheet && starts_with_error(&fields));
    if is_comment {
        fields[0] = fields[0].replace('#', "");
    }
    for field in fields.iter_mut().filter(|field| !is_bracketed_number(field)) {
        *field = field.trim_matches(|symbol: char| symbol.is_whitespace() || "\"'()[]".contains(symbol)).to_owned();
    }
    let ends_blank = fields.last().is_some_and(String::is_empty);
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    (!fields.is_empty()).then_some(Row { line, fields, ends_blank, is_comment })
}

/// Such as `(1.5)`, which is how a spreadsheet may show -1.5.
pub fn is_bracketed_number(field: &str) -> bool {
    field.trim().strip_prefix('(').and_then(|rest| number(rest.strip_suffix(')')?)).is_some()
}

/// A spreadsheet shows a failed cell as `#` and a code in capitals, such as `#N/A`, or as `###`. Taking its row for a
/// comment would silently lose it.
fn starts_with_error(fields: &[String]) -> bool {
    let is_code = |code: &str| !code.is_empty() && number(code).is_none() && !code.contains(char::is_lowercase);
    let is_error =
        |field: &String| field.trim().strip_prefix('#').is_some_and(|code| is_code(code) && !code.contains(' '));
    let others = &fields[1..];
    is_error(&fields[0]) && others.iter().any(|field| is_error(field) || number(field).is_some())
}
