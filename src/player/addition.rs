//! The searches, evaluations and players that a user has added, with their parameters and versions.

use std::any::TypeId;
use std::fmt::{self, Debug};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use crate::game::{AnyPlayer, Evaluation, GameId};
use crate::params::Params;
use crate::search::Hooks;

/// Every addition of this program, with its default parameters.
static ADDITIONS: RwLock<Vec<Addition>> = RwLock::new(Vec::new());

/// A user's code, made for some values of its parameters.
#[derive(Clone)]
pub enum Code {
    Search(Hooks),
    Evaluation(Arc<dyn Evaluation>),
    Player(Arc<dyn Fn() -> AnyPlayer + Send + Sync>),
}

type Make = dyn Fn(&Params) -> Result<Code, String> + Send + Sync;

/// What an addition is. The key `search` names a search, and `style` names the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AdditionKind {
    Search,
    Evaluation,
    Player,
}

/// A piece of a user's code, with values for its parameters.
#[derive(Clone)]
pub struct Addition {
    pub kind: AdditionKind,
    pub name: &'static str,
    pub params: Params,
    /// What the user has declared to change whenever the code's behaviour does.
    pub version: Option<&'static str>,
    /// Whether the code comes with a built-in game, whose versions then cover it.
    pub is_built_in: bool,
    /// The type of the game's positions.
    pub game_type: TypeId,
    make: Arc<Make>,
    /// What has been made from the parameters.
    code: Option<Code>,
    /// The players of a sweep mostly have the same parameters, and can then share a large file.
    last_made: Arc<Mutex<Option<(Params, Code)>>>,
}

impl Addition {
    /// An addition to the game `G` with no version.
    pub fn new<G: 'static>(
        kind: AdditionKind,
        name: &'static str,
        params: Params,
        make: impl Fn(&Params) -> Result<Code, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            kind,
            name,
            params,
            version: None,
            is_built_in: false,
            game_type: TypeId::of::<G>(),
            make: Arc::new(make),
            code: None,
            last_made: Arc::default(),
        }
    }

    /// This addition, as a part of a built-in game.
    pub fn built_in(self) -> Self {
        Self { is_built_in: true, ..self }
    }

    /// Makes the addition known to configs, in place of any that its game has under that name.
    pub fn register(&self) {
        let mut all = ADDITIONS.write();
        all.retain(|known| (known.name, known.game_type) != (self.name, self.game_type));
        all.push(self.clone());
    }

    /// Everything that has been added to any game.
    pub fn all() -> Vec<Self> {
        ADDITIONS.read().clone()
    }

    /// What has been added to `game` under `name`, with its default parameters.
    pub fn find(game: GameId, name: &str) -> Option<Self> {
        let is_of_game = |addition: &Self| {
            let start = game.known_rules().map(|rules| rules.start());
            start.is_some_and(|start| start.as_game().type_id() == addition.game_type)
        };
        let all = ADDITIONS.read();
        all.iter().find(|addition| addition.name == name && is_of_game(addition)).cloned()
    }

    /// Runs the user's code that makes this from its parameters.
    pub(super) fn make(&mut self) -> Result<Code, String> {
        if let Some(missing) = self.params.files().find(|file| !file.is_file()) {
            return Err(format!("there is no file {}", missing.display()));
        }
        let refusal = |cause| format!("`{}` cannot be made from its `params`: {cause}", self.name);
        let mut last_made = self.last_made.lock();
        let code = match last_made.take() {
            Some((params, code)) if params == self.params => code,
            _ => (self.make)(&self.params).map_err(refusal)?,
        };
        *last_made = Some((self.params.clone(), code.clone()));
        self.code = Some(code.clone());
        Ok(code)
    }

    /// The hooks of a search that has been made.
    pub(super) fn hooks(&self) -> Option<Hooks> {
        if let Some(Code::Search(hooks)) = &self.code { Some(hooks.clone()) } else { None }
    }
}

impl PartialEq for Addition {
    fn eq(&self, other: &Self) -> bool {
        (self.name, &self.params) == (other.name, &other.params)
    }
}

impl Eq for Addition {}

impl Debug for Addition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.name, self.params)
    }
}
