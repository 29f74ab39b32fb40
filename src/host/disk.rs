//! Reading the real disk, without ever blocking on a pipe or filling memory from a device.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use super::{Entry, Kind, ReadError};

pub const MAX_FILE_BYTES: u64 = 16 << 20;

fn kind_of(file_type: FileType) -> Kind {
    match (file_type.is_file(), file_type.is_dir()) {
        (true, _) => Kind::File,
        (_, true) => Kind::Folder,
        _ => Kind::Special,
    }
}

pub(super) fn kind(path: &Path) -> Option<Kind> {
    fs::metadata(path).ok().map(|metadata| kind_of(metadata.file_type()))
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    options.read(true).open(path)
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, ReadError> {
    let explain = |error: io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::InvalidFilename | ErrorKind::InvalidInput => ReadError::Missing,
        ErrorKind::NotADirectory => ReadError::BelowFile,
        // Windows refuses to open a folder.
        ErrorKind::PermissionDenied if path.is_dir() => ReadError::Folder,
        ErrorKind::PermissionDenied => ReadError::Denied,
        _ => ReadError::Other(error.to_string()),
    };
    let file = open(path).map_err(explain)?;
    let metadata = file.metadata().map_err(explain)?;
    match kind_of(metadata.file_type()) {
        Kind::Folder => return Err(ReadError::Folder),
        Kind::Special => return Err(ReadError::Special),
        Kind::File if metadata.len() > MAX_FILE_BYTES => return Err(ReadError::TooLarge),
        Kind::File => {}
    }
    // The files of /proc claim to be empty.
    let limit = if metadata.len() == 0 { MAX_FILE_BYTES } else { metadata.len() };
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(limit).read_to_end(&mut bytes).map_err(explain)?;
    Ok(bytes)
}

pub(super) fn read_tail(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut file = open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(length)))?;
    let mut bytes = Vec::new();
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn list(folder: &Path) -> Vec<Entry> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| {
            let file_type = entry.file_type().ok()?;
            let is_link = file_type.is_symlink();
            let kind = if is_link { kind(&entry.path())? } else { kind_of(file_type) };
            Some(Entry { name: entry.file_name(), kind, is_link })
        })
        .collect()
}

/// Others can read a file only if they can also enter each folder above it.
#[cfg(unix)]
pub(super) fn is_readable_by_others(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let grants = |path: &Path, bits: u32| fs::metadata(path).is_ok_and(|metadata| metadata.mode() & bits != 0);
    fs::canonicalize(path)
        .is_ok_and(|real| grants(&real, 0o044) && real.ancestors().skip(1).all(|above| grants(above, 0o011)))
}

#[cfg(not(unix))]
pub(super) fn is_readable_by_others(_: &Path) -> bool {
    false
}
