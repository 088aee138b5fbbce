//! Which font file draws each character: the built-in DejaVu Sans, or else one of the machine's.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId};
use fontdb::{Database, FaceInfo, Style, Weight};
use parking_lot::Mutex;
use subsetter::GlyphRemapper;
use ttf_parser::Permissions;

/// Families that look well beside DejaVu Sans, the best first. Any other is tried after them.
const PREFERRED: [&str; 7] = [
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi",
    "Noto Sans",
];

/// The regular face and the bold one.
static BUILT_IN: LazyLock<[Face; 2]> = LazyLock::new(|| {
    [("DejaVuSans", dejavu::sans::regular()), ("DejaVuSans-Bold", dejavu::sans::bold())]
        .map(|(name, file)| Face::new(name, file, 0).expect("the built-in font is valid"))
});

/// The machine's fonts are listed only once a character needs one.
static INSTALLED: LazyLock<Mutex<Installed>> = LazyLock::new(|| Mutex::new(Installed::list()));

/// One face of a font file.
pub(super) struct Face {
    /// The PostScript name.
    pub name: String,
    pub file: &'static [u8],
    /// The place of the face in its file, which may hold several.
    pub index: u32,
    pub outlines: FontRef<'static>,
}

struct Installed {
    database: Database,
    /// The order in which the faces are tried.
    order: Vec<fontdb::ID>,
    /// The faces that have been read, and `None` for each that a PDF cannot embed.
    opened: BTreeMap<fontdb::ID, Option<&'static Face>>,
    by_letter: HashMap<char, Option<&'static Face>>,
}

impl Face {
    pub fn built_in(bold: bool) -> &'static Self {
        &BUILT_IN[usize::from(bold)]
    }

    /// The face that draws `letter`, if any does.
    pub fn of(letter: char, bold: bool) -> Option<&'static Self> {
        let mut built_in = [Self::built_in(bold), Self::built_in(false)].into_iter();
        built_in.find(|face| face.glyph(letter).0 != 0).or_else(|| INSTALLED.lock().find(letter))
    }

    pub fn glyph(&self, letter: char) -> GlyphId {
        self.outlines.glyph_id(letter)
    }

    /// The length of one of the file's units, in a font of that `size`.
    pub fn unit(&self, size: f64) -> f64 {
        size / self.outlines.units_per_em().map_or(1000.0, f64::from)
    }

    pub fn advance(&self, glyph: GlyphId, size: f64) -> f64 {
        f64::from(self.outlines.h_advance_unscaled(glyph)) * self.unit(size)
    }

    fn new(name: &str, file: &'static [u8], index: u32) -> Option<Self> {
        let outlines = FontRef::try_from_slice_and_index(file, index).ok()?;
        Some(Self { name: name.into(), file, index, outlines })
    }
}

impl Installed {
    fn list() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        let rank = |face: &FaceInfo| {
            let has_family = |start| face.families.iter().any(|(name, _)| name.starts_with(start));
            let preference = PREFERRED.into_iter().position(has_family).unwrap_or(PREFERRED.len());
            let weight = face.weight.0.abs_diff(Weight::NORMAL.0);
            (face.style != Style::Normal, weight, preference, face.post_script_name.clone())
        };
        let mut faces: Vec<&FaceInfo> = database.faces().collect();
        faces.sort_by_cached_key(|face| rank(face));
        let order = faces.iter().map(|face| face.id).collect();
        Self { database, order, opened: BTreeMap::new(), by_letter: HashMap::new() }
    }

    fn find(&mut self, letter: char) -> Option<&'static Face> {
        let Self { database, order, opened, by_letter } = self;
        *by_letter.entry(letter).or_insert_with(|| {
            let has_letter = |id: &&fontdb::ID| {
                let outline = |file: &[u8], index| {
                    let face = ttf_parser::Face::parse(file, index).ok()?;
                    face.glyph_bounding_box(face.glyph_index(letter)?)
                };
                database.with_face_data(**id, outline).flatten().is_some()
            };
            let mut candidates = order.iter().filter(has_letter);
            candidates.find_map(|&id| *opened.entry(id).or_insert_with(|| open(database, id)))
        })
    }
}

/// Reads a face for the rest of the process's life, unless its licence or its format keeps it out
/// of a PDF.
fn open(database: &Database, id: fontdb::ID) -> Option<&'static Face> {
    let name = &database.face(id)?.post_script_name;
    let read = |file: &[u8], index| {
        let parsed = ttf_parser::Face::parse(file, index).ok()?;
        if parsed.permissions() == Some(Permissions::Restricted) {
            return None;
        }
        subsetter::subset(file, index, &GlyphRemapper::new()).ok()?;
        Face::new(name, file.to_vec().leak(), index)
    };
    Some(Box::leak(Box::new(database.with_face_data(id, read)??)))
}
