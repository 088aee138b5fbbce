//! Points, and where their windows lie in memory.
//!
//! The board's rows, columns and two kinds of diagonal are laid end to end in one array of *slots*.
//! A window is named by its first slot, so the six windows through a point in one direction are six
//! neighbouring slots, and one addition updates them all. Windows that cross from one line into the
//! next do not exist on the board, and are marked dead.

/// Points along a side.
pub const SIZE: usize = 19;
/// Points on the board.
pub const POINTS: usize = SIZE * SIZE;
/// Stones in a winning line, and points in a window.
pub const SIX: usize = 6;
/// The ways to turn and mirror the board.
pub const SYMMETRIES: usize = 8;
/// Unused slots at both ends, so that the windows of every point in line with one can be read.
const MARGIN: usize = 16;
/// The number of slots.
pub const SLOTS: usize = 4 * POINTS + 2 * MARGIN;

/// A point, numbered outward from the centre. That order breaks ties between equally good points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

/// Where else the point in a slot is found.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// The point's [`Point::cell`].
    pub cell: u16,
    /// The point's slots in the other three directions.
    pub other_slots: [u16; 3],
}

struct Layout {
    point_at: [[u16; SIZE]; SIZE],
    coordinates: [(u8, u8); POINTS],
    cells: [u16; POINTS],
    offsets: [u16; POINTS],
    slots: [[u16; 4]; POINTS],
    point_in_slot: [Point; SLOTS],
    crossings: [Crossing; SLOTS],
    is_window: [bool; SLOTS],
}

static LAYOUT: Layout = lay_out();

/// One step along a row, a column and the two diagonals.
const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// One step along a row, a column and the two diagonals, in [`Point::cell`]s.
pub const CELL_STEPS: [usize; 4] = [SIZE, 1, SIZE + 1, SIZE - 1];

/// The step between the offsets of neighbouring columns. It is so wide that the difference of two
/// points' offsets tells how they lie to each other.
const STRIDE: usize = 2 * SIZE;

/// In which direction two points share windows, and how many, by the difference of their offsets.
static SHARING: [(u8, u8); SIZE * STRIDE] = {
    let mut sharing = [(0, 0); _];
    let mut case = 4;
    while case < 4 * SIX {
        let (across, down) = STEPS[case % 4];
        let distance = case / 4;
        let offset = (across * STRIDE as i32 + down) as usize * distance;
        sharing[offset] = ((case % 4) as u8, (SIX - distance) as u8);
        case += 1;
    }
    sharing
};

const fn lay_out() -> Layout {
    let mut layout = Layout {
        point_at: [[0; SIZE]; SIZE],
        coordinates: [(0, 0); POINTS],
        cells: [0; POINTS],
        offsets: [0; POINTS],
        slots: [[0; 4]; POINTS],
        point_in_slot: [Point::CENTRE; SLOTS],
        crossings: [Crossing { cell: 0, other_slots: [0; 3] }; SLOTS],
        is_window: [false; SLOTS],
    };
    // First the points are numbered, ring by ring from the centre.
    let mut numbered = 0;
    let mut squared_distance = 0;
    while numbered < POINTS {
        let mut cell = 0;
        while cell < POINTS {
            let (column, row) = (cell % SIZE, cell / SIZE);
            if column.abs_diff(SIZE / 2).pow(2) + row.abs_diff(SIZE / 2).pow(2) == squared_distance
            {
                layout.point_at[column][row] = numbered as u16;
                layout.coordinates[numbered] = (column as u8, row as u8);
                layout.cells[numbered] = (column * SIZE + row) as u16;
                layout.offsets[numbered] = (column * STRIDE + row) as u16;
                numbered += 1;
            }
            cell += 1;
        }
        squared_distance += 1;
    }
    // Then each line in each direction gets its slots.
    let mut slot = MARGIN;
    let mut line_start = 0;
    while line_start < 4 * POINTS {
        let direction = line_start / POINTS;
        let cell = line_start % POINTS;
        let (across, down) = STEPS[direction];
        let (mut column, mut row) = ((cell % SIZE) as i32, (cell / SIZE) as i32);
        let starts_a_line = !is_on_board(column - across, row - down);
        while starts_a_line && is_on_board(column, row) {
            let point = layout.point_at[column as usize][row as usize];
            layout.slots[point as usize][direction] = slot as u16;
            layout.point_in_slot[slot] = Point(point);
            layout.is_window[slot] = is_on_board(column + 5 * across, row + 5 * down);
            column += across;
            row += down;
            slot += 1;
        }
        line_start += 1;
    }
    // Last, each slot learns of its point's other slots.
    let mut slot = MARGIN;
    while slot < SLOTS - MARGIN {
        let point = layout.point_in_slot[slot].0 as usize;
        let slots = layout.slots[point];
        let own = (slot - MARGIN) / POINTS;
        let other_slots = [slots[(own + 1) % 4], slots[(own + 2) % 4], slots[(own + 3) % 4]];
        layout.crossings[slot] = Crossing { cell: layout.cells[point], other_slots };
        slot += 1;
    }
    layout
}

const fn is_on_board(column: i32, row: i32) -> bool {
    0 <= column && column < SIZE as i32 && 0 <= row && row < SIZE as i32
}

impl Point {
    /// The middle of the board.
    pub const CENTRE: Self = Self(0);

    /// Every point, from the centre outward.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..POINTS as u16).map(Self)
    }

    /// The point with this [`Point::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        debug_assert!(index < POINTS);
        Self(index as u16)
    }

    /// The point in a column and row counted from the top left, if that is on the board.
    pub fn at(column: usize, row: usize) -> Option<Self> {
        Some(Self(*LAYOUT.point_at.get(column)?.get(row)?))
    }

    /// The point's number, below [`POINTS`].
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The point's column and row.
    #[inline]
    pub fn coordinates(self) -> (usize, usize) {
        let (column, row) = LAYOUT.coordinates[self.index()];
        (column.into(), row.into())
    }

    /// The point's number when points are counted column by column, so that lines have even steps.
    #[inline]
    pub const fn cell(self) -> usize {
        LAYOUT.cells[self.0 as usize] as usize
    }

    /// The point in a slot.
    #[inline(always)]
    pub fn in_slot(slot: usize) -> Self {
        LAYOUT.point_in_slot[slot]
    }

    /// The point's slot in each direction.
    #[inline(always)]
    pub fn slots(self) -> [usize; 4] {
        let [across, down, falling, rising] = LAYOUT.slots[self.index()];
        [across.into(), down.into(), falling.into(), rising.into()]
    }

    /// In each direction, the first of the six windows through the point.
    #[inline]
    pub fn first_windows(self) -> [usize; 4] {
        const REACH: usize = SIX - 1;
        let [across, down, falling, rising] = self.slots();
        [across - REACH, down - REACH, falling - REACH, rising - REACH]
    }

    /// The slots of the windows that hold both this point and another: none if they are not in line.
    #[inline(always)]
    pub fn shared_windows(self, other: Self) -> std::ops::Range<usize> {
        let one = self.index();
        let other = other.index();
        let (direction, count) =
            SHARING[usize::from(LAYOUT.offsets[one].abs_diff(LAYOUT.offsets[other]))];
        let direction = usize::from(direction) % 4;
        let later = LAYOUT.slots[one][direction].max(LAYOUT.slots[other][direction]);
        let first = usize::from(later) - (SIX - 1);
        first..first + usize::from(count)
    }

    /// Whether no window holds both this point and `other`, which is then another point.
    #[inline(always)]
    pub fn is_apart_from(self, other: Self) -> bool {
        let distance = LAYOUT.offsets[self.index()].abs_diff(LAYOUT.offsets[other.index()]);
        (distance != 0) & (SHARING[usize::from(distance)].1 == 0)
    }

    /// The point's image under one of the board's eight symmetries; 0 leaves it alone.
    pub fn mirrored(self, symmetry: usize) -> Self {
        let (column, row) = self.coordinates();
        let flip =
            |along: usize, bit: usize| if symmetry & bit == 0 { along } else { SIZE - 1 - along };
        let (column, row) = (flip(column, 1), flip(row, 2));
        let (column, row) = if symmetry & 4 == 0 { (column, row) } else { (row, column) };
        Self(LAYOUT.point_at[column][row])
    }
}

/// Whether the six slots from `slot` are one window of the board.
pub fn is_window(slot: usize) -> bool {
    LAYOUT.is_window[slot]
}

/// Where else the point in `slot` is found.
#[inline(always)]
pub fn crossing(slot: usize) -> &'static Crossing {
    &LAYOUT.crossings[slot]
}

/// The direction of a window, from 0 to 3.
#[inline]
pub fn direction_of(window: usize) -> usize {
    (window - MARGIN) / POINTS
}

/// The points of a window.
#[inline]
pub fn window_points(window: usize) -> [Point; SIX] {
    *LAYOUT.point_in_slot[window..].first_chunk().expect("the margins are wide enough")
}
