//! One call's view of the household: a reader, and the master data that has been read so far.

use std::collections::BTreeMap;

use futures_util::future::{BoxFuture, FutureExt};

use super::memory::Memory;
use super::{Reader, Row, abreast, master_data, together};
use crate::model::kinds::List;
use crate::model::stock::Shelf;
use crate::model::{Demand, Master, Product, products};
use crate::notes::Notes;
use crate::problem::{Code, Result};
use crate::values::Id;

pub struct Home<'a> {
    pub grocy: Reader<'a>,
    /// Only a server that outlives the call has one.
    pub memory: Option<&'a Memory>,
    /// Rows by table and id, so that what a plan removes need not be read again for its undo.
    pub as_read: BTreeMap<(&'static str, Id), Row>,
    master: Master,
}

impl<'a> Home<'a> {
    pub fn new(grocy: Reader<'a>, notes: Notes, default_list: Option<Id<List>>) -> Self {
        let master = Master { notes, default_list, ..Master::default() };
        Self { grocy, memory: None, as_read: BTreeMap::new(), master }
    }

    /// For a call about a few things: of the tables that grow, it reads the rows that it looks at.
    /// Its answer may then use only rows that planning has looked at.
    pub fn narrow(&mut self) {
        master_data::narrow(&mut self.master);
    }

    /// Makes products that were read for another reason known.
    pub fn take_in(&mut self, products: Vec<Product>) {
        self.master.products.take_in(products);
    }

    /// Keeps messages from advising an argument that the tool lacks.
    pub fn advise_only(&mut self, takes: impl Fn(&str) -> bool) {
        self.master.lacked_arguments =
            Master::ADVISED.into_iter().filter(|it| !takes(it)).collect();
    }

    pub fn notes(&self) -> Notes {
        self.master.notes.clone()
    }

    /// Runs a calculation on the master data. If that looked at something unread, it is read, and
    /// the calculation starts afresh; what it had noted or laid over the data is dropped.
    pub async fn work_out<T: Send>(
        &mut self,
        mut work: impl FnMut(&mut Master) -> Result<T> + Send,
    ) -> Result<T> {
        let mut outcome = None;
        self.until_all_is_read(&mut |master| outcome = Some(work(master))).await?;
        outcome.unwrap_or_else(|| Err(Code::bug("A calculation never ran.")))
    }

    /// [`Home::work_out`] to learn what to read next. What it notes is dropped.
    pub async fn foresee<T: Send>(
        &mut self,
        work: impl FnMut(&mut Master) -> Result<T> + Send,
    ) -> Result<T> {
        let noted = self.master.notes.so_far();
        let outcome = self.work_out(work).await;
        self.master.notes.restore(noted);
        outcome
    }

    /// Not generic, so that the binary holds it once and not for each calculation.
    async fn until_all_is_read(
        &mut self,
        work: &mut (dyn FnMut(&mut Master) + Send),
    ) -> Result<()> {
        self.check_nothing_missed()?;
        loop {
            let (noted, mut master) = (self.master.notes.so_far(), self.master.clone());
            work(&mut master);
            if self.reads().is_empty() {
                self.master = master;
                return Ok(());
            }
            drop(master);
            self.master.notes.restore(noted);
            abreast(self.reads()).await.into_iter().collect::<Result<()>>()?;
        }
    }

    /// Reads these at once, which saves [`Home::work_out`] from finding them one after the other.
    pub fn read<'s, const N: usize>(
        &'s mut self,
        pick: impl for<'m> Fn(&'m Master) -> [&'m dyn Demand; N] + Send + Sync + 's,
    ) -> BoxFuture<'s, Result<()>> {
        self.look(move |master| pick(master).into_iter().for_each(Demand::want))
    }

    /// Reads whatever `look` looks at.
    pub fn look<'s>(&'s mut self, look: impl Fn(&Master) + Send + 's) -> BoxFuture<'s, Result<()>> {
        self.look_by(Box::new(move |master| look(master)))
    }

    fn look_by<'s>(
        &'s mut self,
        mut look: Box<dyn FnMut(&mut Master) + Send + 's>,
    ) -> BoxFuture<'s, Result<()>> {
        async move { self.until_all_is_read(&mut *look).await }.boxed()
    }

    /// For code that runs while rows stream past, and so cannot start afresh. All that it looks
    /// at must have been read.
    pub fn master(&self) -> &Master {
        &self.master
    }

    pub fn check_nothing_missed(&mut self) -> Result<()> {
        match self.reads().is_empty() {
            true => Ok(()),
            false => Err(Code::bug("The call used data that it had not read.")),
        }
    }

    /// The stock of the products that these references name, and of their children. `also` looks at
    /// what else the call will need, so that this is read alongside.
    pub async fn shelf_of(
        &mut self,
        references: &[&str],
        also: impl Fn(&Master) + Send + Sync,
    ) -> Result<Shelf> {
        let named = |master: &mut Master| {
            master.units.want();
            also(master);
            let named = references.iter().filter_map(|it| products::peek(master, it));
            Ok(named.map(|picked| picked.product.id).collect::<Vec<_>>())
        };
        let named = self.work_out(named).await?;
        self.shelf_of_families(&named).await
    }

    /// With their children's, and with what it takes to convert their amounts.
    pub async fn shelf_of_families(&mut self, heads: &[Id<Product>]) -> Result<Shelf> {
        let children = |master: &mut Master| {
            master.units.want();
            for head in heads {
                master.products.by_id(*head);
                if master.conversions.is_read_in_parts() {
                    master.conversions.about(*head);
                }
            }
            let children = heads.iter().flat_map(|head| products::children(master, *head));
            Ok(children.map(|it| it.id).filter(|id| !heads.contains(id)).collect::<Vec<_>>())
        };
        let grocy = self.grocy;
        together!(shelf = grocy.shelf(heads), children = self.work_out(children));
        let mut shelf = shelf;
        shelf.adopt(grocy.shelf(&children).await?);
        Ok(shelf)
    }

    fn reads(&mut self) -> Vec<BoxFuture<'_, Result<()>>> {
        master_data::reads(self.grocy, &mut self.master)
    }
}
