//! Asking an SQLite file one question without changing it or the folder that it lies in.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::Host;

impl Host {
    /// The first column of each row. `None` if the file or the table cannot be read.
    pub fn query(&self, database: &Path, sql: &str) -> Option<Vec<String>> {
        if !self.on_disk(database) || !self.is_file(database) {
            return None;
        }
        // Even a read-only connection creates the write-ahead files, unless it is told that nobody writes.
        let in_use = ["-wal", "-shm"].iter().all(|suffix| {
            let mut name = database.as_os_str().to_owned();
            name.push(suffix);
            self.is_file(Path::new(&name))
        });
        let mut address = url::Url::from_file_path(database).ok()?;
        address.set_query(Some(if in_use { "mode=ro&readonly_shm=1" } else { "immutable=1" }));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(address.as_str(), flags).ok()?;
        connection.busy_timeout(std::time::Duration::from_millis(200)).ok()?;
        let mut statement = connection.prepare(sql).ok()?;
        statement.query_map([], |row| row.get(0)).ok()?.collect::<Result<_, _>>().ok()
    }
}
