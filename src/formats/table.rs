//! Rows of fields from delimited text, as spreadsheets save it and people type it.

use super::text::number;

/// A field takes far more memory than its delimiter, so rows are bounded before they are split.
const LONGEST_ROW: usize = 1 << 18;
/// What spreadsheets show for "not available", in their languages.
const NOT_AVAILABLE: [&str; 12] =
    ["N/A", "NV", "N/B", "N/D", "I/T", "SAKNAS", "PUUTTUU", "BRAK", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "Н/Д"];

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
    let split: Box<dyn Iterator<Item = _>> = match delimiter(text) {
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
    Ok(split.filter_map(|(line, fields)| tidy(line, fields)))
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
    let named =
        sample.first().and_then(|line| line.strip_prefix("sep=")?.bytes().next()).filter(u8::is_ascii_punctuation);
    [b'\t', b';', b','].into_iter().find(is_common).or(named)
}

fn tidy(line: usize, mut fields: Vec<String>) -> Option<Row> {
    let first = fields.first()?.trim();
    if first.starts_with("sep=") {
        return None;
    }
    let is_comment = first.starts_with('#') && !is_spreadsheet_error(first, fields.len());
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

/// Such as `#N/A`, `#DIV/0!`, or `###` for a narrow column. Taking one for a comment would silently lose a row.
fn is_spreadsheet_error(field: &str, fields: usize) -> bool {
    let is_code = NOT_AVAILABLE.contains(&&field[1..]) || (field.ends_with(['!', '?']) && !field.contains(' '));
    is_code || (fields == 2 && field.len() > 2 && field.bytes().all(|byte| byte == b'#'))
}
