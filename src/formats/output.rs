//! Writes a file whole or not at all.

use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// Whether two paths lead to the same file, by any link.
#[cfg(feature = "cli")]
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    // A link stays a link, and a file that is replaced keeps its permissions.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let permissions = std::fs::Permissions::from_mode(target.metadata().map_or(0o666, |file| file.mode() & 0o777));
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().permissions(permissions).tempfile_in(folder).map_err(|e| e.kind())?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}
