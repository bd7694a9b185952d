//! Rows of fields from delimited text, as spreadsheets save it and people type it.

pub struct Row {
    pub line: usize,
    /// Trimmed, without the empty ones at the end.
    pub fields: Vec<String>,
    /// Whether the line began with `#`, which is then left out of the first field.
    pub is_comment: bool,
}

/// The rows that hold anything. Fields are split by tabs, semicolons, commas or spaces.
pub fn rows(text: &str) -> Result<impl Iterator<Item = Row>, String> {
    // CSV lets a quoted field run over lines, so a stray quote would silently swallow the rows after it.
    if let Some(line) = text.lines().position(|line| line.matches('"').count() % 2 == 1) {
        return Err(format!("line {}: a quote is not closed on this line", line + 1));
    }
    let lines = (1..).zip(text.lines());
    let split: Box<dyn Iterator<Item = _>> = match delimiter(text) {
        None => Box::new(lines.map(|(line, text)| (line, text.split_whitespace().map(str::to_owned).collect()))),
        Some(delimiter) => {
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

/// The first delimiter found in most of the opening lines. Commas go last, since they may be decimal.
fn delimiter(text: &str) -> Option<u8> {
    let content = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let sample: Vec<_> = content.take(50).collect();
    let is_common =
        |&mark: &u8| 2 * sample.iter().filter(|line| line.contains(char::from(mark))).count() >= sample.len();
    [b'\t', b';', b','].into_iter().find(is_common)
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
    for field in &mut fields {
        *field = field.trim_matches(|symbol: char| symbol.is_whitespace() || "\"'()[]".contains(symbol)).to_owned();
    }
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    (!fields.is_empty()).then_some(Row { line, fields, is_comment })
}

/// Such as `#N/A`, `#DIV/0!`, or `###` for a narrow column. Taking one for a comment would silently lose a row.
fn is_spreadsheet_error(field: &str, fields: usize) -> bool {
    let is_code = field == "#N/A" || (field.ends_with(['!', '?']) && !field.contains(' '));
    is_code || (fields == 2 && field.len() > 2 && field.bytes().all(|byte| byte == b'#'))
}

/// A number with a decimal point or comma. A comma that was the delimiter never gets this far.
pub fn number(field: &str) -> Option<f64> {
    field.replace(',', ".").replace('\u{2212}', "-").parse().ok()
}
