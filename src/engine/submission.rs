//! What one entrant has handed in: a file, a folder or a zip archive.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::os::files::{create_program, folder_of, make_link};
use crate::os::portable;
use crate::text::{Charset, decode};

/// The most MiB and the most files, once unpacked.
const ARCHIVE_LIMITS: (u64, usize) = (200, 10_000);
const FOLDER_LIMITS: (u64, usize) = (2_000, 100_000);
/// The longest target of a link that is read from an archive.
const MAX_LINK_BYTES: u64 = 4096;

/// What systems and tools leave among a person's files. It is neither hashed nor copied.
const LITTER: [&str; 5] = ["__MACOSX", "__pycache__", ".DS_Store", ".git", "Thumbs.db"];
/// Folders of other people's code, which may have a `main.py` of its own.
const PACKAGES: [&str; 2] = ["site-packages", "node_modules"];

/// A value, or why the submission cannot be used, as a sentence.
type Usable<T> = Result<T, String>;

/// The files of a submission, as they were when it was opened.
pub struct Submission {
    /// By their paths within the submission. A lone file has its own name.
    items: BTreeMap<PathBuf, Item>,
    /// The archive that the items are in, if any.
    archive: Option<(PathBuf, ZipArchive<BufReader<File>>)>,
    is_lone_file: bool,
    /// The item that the key `main` stands for.
    pub(super) main: Option<PathBuf>,
}

enum Item {
    Folder,
    Link(PathBuf),
    File(PathBuf),
    /// A file with this index in the archive.
    Packed(usize),
}

impl Submission {
    /// Lists what is at `path`, and finds `main` in it. Only with a `main` is an archive opened.
    pub fn open(path: &Path, main: Option<&str>) -> Usable<Self> {
        let mut submission = match main {
            _ if path.is_dir() => Self::of_folder(path)?,
            // Opening anything but a file, such as a pipe, could wait for ever.
            Some(_) if is_archive(path) && path.is_file() => Self::of_archive(path)?,
            _ => Self::of_file(path)?,
        };
        let Some(main) = main else { return Ok(submission) };
        let found = submission.find_main(main);
        // Some course platforms make a folder for each student, and put the archive in it.
        let archives = Vec::from_iter(submission.files_on_disk().filter(|file| is_archive(file)));
        if let (Err(_), [archive], None) = (&found, &archives[..], &submission.archive) {
            return Self::open(archive, Some(main));
        }
        submission.main = Some(found?);
        Ok(submission)
    }

    /// Reads all of the submission at `path`, and says why it cannot be used, if so.
    pub fn check(path: &Path, main: Option<&str>) -> Usable<()> {
        Self::open(path, main)?.read_files(&mut |_, file| io::copy(file, &mut io::sink()).map(drop))
    }

    fn of(items: BTreeMap<PathBuf, Item>) -> Self {
        Self { items, archive: None, is_lone_file: false, main: None }
    }

    fn of_file(path: &Path) -> Usable<Self> {
        let name = path.file_name().filter(|_| path.is_file()).ok_or("it is no file or folder")?;
        let items = [(name.into(), Item::File(path.into()))];
        Ok(Self { is_lone_file: true, ..Self::of(items.into()) })
    }

    /// Links are kept as links, so that none can bring another person's file into the copy.
    fn of_folder(root: &Path) -> Usable<Self> {
        let mut items = BTreeMap::new();
        let mut bytes = 0;
        let mut waiting = vec![PathBuf::new()];
        while let Some(folder) = waiting.pop() {
            let refuse = |cause| unreadable(&folder, &cause);
            for entry in fs::read_dir(root.join(&folder)).map_err(refuse)? {
                let entry = entry.map_err(refuse)?;
                let name = folder.join(entry.file_name());
                let found = entry.metadata().map_err(refuse)?;
                if is_litter(&name) {
                    continue;
                } else if found.is_dir() {
                    waiting.push(name.clone());
                    items.insert(name, Item::Folder);
                } else if found.is_symlink() {
                    items.insert(name, Item::Link(entry.path().read_link().map_err(refuse)?));
                } else if found.is_file() {
                    bytes += found.len();
                    items.insert(name, Item::File(entry.path()));
                }
                check_size(bytes, items.len(), FOLDER_LIMITS)?;
            }
        }
        Ok(Self::of(items))
    }

    fn of_archive(path: &Path) -> Usable<Self> {
        let refuse = |cause: &dyn std::error::Error| format!("its archive cannot be read: {cause}");
        let file = File::open(path).map_err(|cause| refuse(&cause))?;
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|cause| refuse(&cause))?;
        let mut items = BTreeMap::new();
        let mut bytes: u64 = 0;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|cause| refuse(&cause))?;
            // Chinese Windows writes names in its own encoding, and some tools write backslashes.
            let text_of = |bytes: &[u8]| {
                decode(bytes, Charset::UnicodeOr(encoding_rs::GB18030)).replace('\\', "/")
            };
            let written = text_of(entry.name_raw());
            let leaves = |kind| format!("the {kind} {written:?} leaves its archive");
            let name = inner_path(Path::new(""), &written).ok_or_else(|| leaves("path"))?;
            if is_litter(&name) || name.as_os_str().is_empty() {
                continue;
            }
            bytes = bytes.saturating_add(entry.size());
            let item = if written.ends_with('/') {
                Item::Folder
            } else if entry.is_symlink() {
                let mut target = Vec::new();
                entry
                    .take(MAX_LINK_BYTES)
                    .read_to_end(&mut target)
                    .map_err(|cause| refuse(&cause))?;
                let target = text_of(&target);
                // A virtual environment links to an interpreter on its author's machine.
                if folder_of(&name).ends_with("bin") && target.contains("/bin/python") {
                    continue;
                }
                inner_path(folder_of(&name), &target).ok_or_else(|| leaves("link"))?;
                Item::Link(target.into())
            } else {
                Item::Packed(index)
            };
            for folder in name.ancestors().skip(1).filter(|folder| *folder != Path::new("")) {
                items.insert(folder.into(), Item::Folder);
            }
            items.entry(name).or_insert(item);
            check_size(bytes, items.len(), ARCHIVE_LIMITS)?;
        }
        Ok(Self { archive: Some((path.into(), archive)), ..Self::of(items) })
    }

    /// The shallowest file whose path ends in `main`, in any letter case. A lone file needs only
    /// the same extension.
    fn find_main(&self, main: &str) -> Usable<PathBuf> {
        let lowered = |path: &Path| PathBuf::from(portable(path).to_lowercase());
        let wanted = lowered(Path::new(main.trim_start_matches("./")));
        let files = self.items.iter().filter(|(_, item)| !matches!(item, Item::Folder));
        let files: Vec<&PathBuf> = files.map(|(name, _)| name).collect();
        let is_main = |name: &&PathBuf| match self.is_lone_file {
            true => lowered(name).extension() == wanted.extension(),
            false => lowered(name).ends_with(&wanted) && !has_part(name, &PACKAGES),
        };
        let rank = |name: &PathBuf| (name.components().count(), !name.ends_with(main));
        let mut found: Vec<&PathBuf> = files.iter().copied().filter(is_main).collect();
        found.sort_by_key(|name| rank(name));
        match (&found[..], &files[..]) {
            ([first, second, ..], _) if rank(first) == rank(second) => {
                Err(format!("it has both {:?} and {:?}", portable(first), portable(second)))
            }
            ([first, ..], _) => Ok(first.into()),
            _ if self.is_lone_file => {
                Err(format!("it is not a folder, a zip archive or a file like {main}"))
            }
            (_, []) => Err("it is empty".into()),
            (_, [only]) => Err(format!("it has no {main}, but only {:?}", portable(only))),
            _ => Err(format!("none of its {} files is called {main}", files.len())),
        }
    }

    /// Whether the submission is one file, which is copied as it is.
    pub(super) fn is_lone_file(&self) -> bool {
        self.is_lone_file
    }

    /// The files that the submission is read from.
    pub fn files_on_disk(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self.items.values().filter_map(|item| match item {
            Item::File(path) => Some(path),
            _ => None,
        });
        files.chain(self.archive.iter().map(|(path, _)| path))
    }

    /// Gives `read` the name and the contents of every file, in the order of their names.
    pub fn read_files(
        &mut self,
        read: &mut dyn FnMut(&Path, &mut dyn Read) -> io::Result<()>,
    ) -> Usable<()> {
        for (name, item) in &self.items {
            let outcome = match (item, &mut self.archive) {
                (Item::File(path), _) => {
                    File::open(path).and_then(|mut file| read(name, &mut file))
                }
                (&Item::Packed(index), Some((_, archive))) => {
                    read_packed(archive, index, name, read)
                }
                _ => Ok(()),
            };
            outcome.map_err(|cause| unreadable(name, &cause))?;
        }
        Ok(())
    }

    /// The name and the target of every link.
    pub fn links(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.items.iter().filter_map(|(name, item)| match item {
            Item::Link(target) => Some((name, target)),
            _ => None,
        })
    }

    /// Copies or unpacks the submission into `folder`. Links come last, so that nothing is written
    /// through one.
    pub(super) fn copy_to(&mut self, folder: &Path) -> Usable<()> {
        let folders = self.items.iter().filter(|(_, item)| matches!(item, Item::Folder));
        for name in [Path::new("")].into_iter().chain(folders.map(|(name, _)| name.as_path())) {
            fs::create_dir_all(folder.join(name)).map_err(|cause| unreadable(name, &cause))?;
        }
        self.read_files(&mut |name, contents| {
            io::copy(contents, &mut create_program(&folder.join(name))?).map(drop)
        })?;
        for (name, target) in self.links() {
            make_link(target, &folder.join(name)).map_err(|cause| unreadable(name, &cause))?;
        }
        Ok(())
    }
}

/// Gives `read` no more of an archive's file than the size that has passed the limit.
fn read_packed(
    archive: &mut ZipArchive<BufReader<File>>,
    index: usize,
    name: &Path,
    read: &mut dyn FnMut(&Path, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let mut entry = archive.by_index(index)?;
    let size = entry.size();
    read(name, &mut entry.by_ref().take(size))?;
    // Reading the end also verifies the checksum.
    match entry.read(&mut [0])? {
        0 => Ok(()),
        _ => Err(io::Error::other("it is larger than its archive says")),
    }
}

/// Whether `path` is named as a zip archive.
pub fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn is_litter(name: &Path) -> bool {
    has_part(name, &LITTER) || name.iter().any(|part| part.as_encoded_bytes().starts_with(b"._"))
}

fn has_part(name: &Path, parts: &[&str]) -> bool {
    name.iter().any(|own| parts.iter().any(|part| own == *part))
}

/// Where the path `written` leads from a `folder` of an archive, unless it leaves the archive.
fn inner_path(folder: &Path, written: &str) -> Option<PathBuf> {
    if written.get(1..3) == Some(":/") {
        return None;
    }
    let mut path = PathBuf::new();
    for part in folder.join(written).components() {
        match part {
            Component::Normal(name) if !has_root(Path::new(name)) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

/// Whether joining `name` to a folder would replace that folder, as `C:` does on Windows.
fn has_root(name: &Path) -> bool {
    !matches!(name.components().next(), Some(Component::Normal(_)))
}

fn check_size(bytes: u64, files: usize, (most_mb, most_files): (u64, usize)) -> Usable<()> {
    if bytes > most_mb << 20 {
        Err(format!("its files hold more than the limit of {most_mb} MiB"))
    } else if files > most_files {
        Err(format!("it has more than the limit of {most_files} files"))
    } else {
        Ok(())
    }
}

fn unreadable(name: &Path, cause: &io::Error) -> String {
    match portable(name).as_str() {
        "" => format!("it cannot be copied: {cause}"),
        name => format!("{name:?} cannot be copied: {cause}"),
    }
}
