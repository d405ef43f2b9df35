use crate::tools::prelude::*;
use crate::undo::call::{LoadedUndo, Undone};
use crate::undo::handle::Handle;

#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    /// The `undo` value of a result, of one of its items or of a history row, unchanged.
    handle: String,
    /// Settles CHECK_NEEDED.
    #[serde(default)]
    confirmed: bool,
}

impl WriteTool for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const DESCRIPTION: &'static str = "Undo a booking, cooking, chore, edit or any other call. \
        handle: the undo of a result, one of its items or a history row.";
    type Data = LoadedUndo;
    type Answer = Undone;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, LoadedUndo)> {
        LoadedUndo::load(grocy, Handle::parse(&self.handle)?).await
    }

    fn plan(&self, household: &mut Household, loaded: LoadedUndo) -> Result<Planned<Undone>> {
        loaded.plan(household, self.confirmed)
    }
}
