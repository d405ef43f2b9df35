//! How fast something is used, and how sure that is. docs/benchmarks.md has the method.

/// Fewer days with stock, or fewer uses, bear no forecast.
const LEAST_DAYS: usize = 14;
const LEAST_USES: usize = 4;
/// Standard errors by which recent use must differ to count as a new habit.
const CHANGE: f64 = 4.0;
/// The F ratio above which weekdays differ.
const WEEKLY: f64 = 3.5;
/// Standard deviations to each side of the date.
const REACH: f64 = 1.6;
/// How far a habit may shift while the stock lasts.
const DRIFT: f64 = 0.05;
/// A rate with a larger relative error is erratic.
const MOST_ERROR: f64 = 0.4;
const FARTHEST: usize = 730;

/// A day on which there was stock.
#[derive(Clone, Copy)]
pub struct Day {
    /// 0 to 6.
    pub weekday: usize,
    pub used: f64,
    /// The part of that which a count found missing, and which went on some earlier day.
    pub counted: f64,
}

/// Why there is no date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    Short,
    Idle,
    Erratic,
    Distant,
}

/// Some days in a row that end on a use. A week or so evens out weekdays, bursts and packs.
#[derive(Clone, Copy, Default)]
struct Spell {
    used: f64,
    days: f64,
}

#[derive(Clone, Debug)]
pub struct Pace {
    pub per_day: f64,
    /// Each weekday's use, as a multiple of that.
    weights: [f64; 7],
    /// Days since the last use that count toward the next.
    head_start: f64,
    /// The variance of one day's use, in days' worth squared.
    noise: f64,
    days: f64,
    spells: f64,
    /// Between two uses.
    gap: f64,
}

/// Days from today.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lasting {
    pub earliest: usize,
    pub likeliest: usize,
    pub latest: usize,
}

impl Pace {
    /// `days` come newest first, and reach today if there is stock.
    pub fn of(days: &[Day]) -> Result<Self, Doubt> {
        let is_use = |day: &Day| day.used > 0.0;
        // Nobody knows how long the first use took, so the clock starts after it.
        let idle = days.iter().position(is_use).ok_or(Doubt::Short)?;
        let days =
            days.get(idle..days.iter().rposition(is_use).unwrap_or(idle)).unwrap_or_default();
        if days.len() + 1 < LEAST_DAYS
            || days.iter().filter(|it| is_use(it)).count() + 1 < LEAST_USES
        {
            return Err(Doubt::Short);
        }
        let spells = since_last_change(spells_of(days, (days.len() / 4).min(7)));
        let whole = sum(&spells);
        let days = days.get(..whole.days as usize).unwrap_or(days);
        let (uses, idle) = (spells_of(days, 1), idle as f64);
        let (gap, longest) =
            (whole.days / uses.len() as f64, uses.iter().map(|it| it.days).fold(0.0, f64::max));
        let is_counted = days.iter().map(|it| it.counted).sum::<f64>() > whole.used / 2.0;
        if idle > (4.0 * gap).max(2.0 * longest).max(LEAST_DAYS as f64) {
            return Err(Doubt::Idle);
        }
        // A wait that is longer than usual is evidence too, unless only a count would show the use.
        let waited = if is_counted { 0.0 } else { (idle - longest).max(0.0) };
        let (per_day, count) = (whole.used / (whole.days + waited), spells.len() as f64);
        let weights = weekday_weights(days).filter(|_| !is_counted);
        // The more regular the uses, the more of the next one is due by now.
        let squares: f64 = uses.iter().map(|it| it.used * it.used / it.days).sum();
        let regularity = (1.0 - misfit(&uses) / squares).max(0.0);
        Ok(Self {
            per_day,
            head_start: match weights {
                _ if is_counted => idle,
                Some(_) => idle.min(1.0),
                None => idle.min(gap) * regularity.powi(2),
            },
            weights: weights.unwrap_or([1.0; 7]),
            noise: misfit(&spells) / (count - 1.0).max(1.0) / (per_day * per_day),
            days: whole.days,
            spells: count,
            gap,
        })
    }

    /// What will have been used by the end of today, of tomorrow, and so on.
    fn used_by(&self, weekday: usize) -> impl Iterator<Item = f64> {
        let weights = self.weights.into_iter().cycle().skip(weekday).take(FARTHEST + 1);
        weights.enumerate().scan(0.0, |used, (day, weight)| {
            *used += self.per_day * weight * if day == 0 { self.head_start } else { 1.0 };
            Some(*used)
        })
    }

    pub fn use_within(&self, weekday: usize, days: usize) -> f64 {
        let beyond = days.saturating_sub(FARTHEST) as f64 * self.per_day;
        self.used_by(weekday).nth(days.min(FARTHEST)).unwrap_or_default() + beyond
    }

    pub fn is_erratic(&self) -> bool {
        (self.noise / self.days).sqrt() > MOST_ERROR
    }

    pub fn lasts(&self, weekday: usize, stock: f64) -> Result<Lasting, Doubt> {
        if self.is_erratic() {
            return Err(Doubt::Erratic);
        }
        let day_of =
            |amount: f64| self.used_by(weekday).position(|used| used >= amount * (1.0 - 1e-9));
        let likeliest = day_of(stock).ok_or(Doubt::Distant)?;
        if stock <= 0.0 {
            return Ok(Lasting { earliest: 0, likeliest, latest: 0 });
        }
        // Chance, the error of the rate, a shifting habit, and where in a gap the last use falls.
        let days = stock / self.per_day;
        let variance = self.noise * days * (1.0 + days / self.days)
            + (DRIFT * days).powi(2)
            + self.gap.powi(2) / 12.0;
        // Few spells tell the noise badly, as in Student's t.
        let spread = REACH * (1.0 + 1.5 / self.spells) * variance.sqrt();
        let earliest = day_of(stock * (-spread / days).exp()).unwrap_or(likeliest);
        let latest = day_of((days + spread) * self.per_day).unwrap_or(FARTHEST);
        Ok(Lasting { earliest, likeliest, latest })
    }
}

/// Newest first, each at least so long.
fn spells_of(days: &[Day], least: usize) -> Vec<Spell> {
    let mut spells: Vec<Spell> = Vec::new();
    for day in days {
        if day.used > 0.0 && spells.last().is_none_or(|it| it.days >= least as f64) {
            spells.push(Spell::default());
        }
        if let Some(spell) = spells.last_mut() {
            *spell = Spell { used: spell.used + day.used, days: spell.days + 1.0 };
        }
    }
    spells
}

fn sum(spells: &[Spell]) -> Spell {
    let add = |all: Spell, it: &Spell| Spell { used: all.used + it.used, days: all.days + it.days };
    spells.iter().fold(Spell::default(), add)
}

/// The squared errors of one rate for all, per day.
fn misfit(spells: &[Spell]) -> f64 {
    let whole = sum(spells);
    spells.iter().map(|it| (it.used - whole.used / whole.days * it.days).powi(2) / it.days).sum()
}

/// Drops the older spells wherever two rates fit clearly better than one.
fn since_last_change(mut spells: Vec<Spell>) -> Vec<Spell> {
    loop {
        let splits = (3..spells.len().saturating_sub(2)).map(|at| {
            let (recent, older) = spells.split_at(at);
            (at, misfit(recent) + misfit(older))
        });
        let Some((at, left)) = splits.min_by(|one, other| one.1.total_cmp(&other.1)) else { break };
        let gain = misfit(&spells) - left;
        let is_rounding = gain < 1e-12 * sum(&spells).used.powi(2);
        if is_rounding || gain <= CHANGE.powi(2) * left / (spells.len() - 2) as f64 {
            break;
        }
        spells.truncate(at);
    }
    spells
}

/// `None` unless weekdays differ by more than chance.
fn weekday_weights(days: &[Day]) -> Option<[f64; 7]> {
    let on = |weekday: usize| days.iter().filter(move |it| it.weekday == weekday).map(|it| it.used);
    let means: [f64; 7] = std::array::from_fn(|day| on(day).sum::<f64>() / on(day).count() as f64);
    let mean = means.iter().sum::<f64>() / 7.0;
    let (mut between, mut within) = (0.0, 0.0);
    for (weekday, own) in means.iter().enumerate() {
        between += on(weekday).count() as f64 * (own - mean).powi(2) / 6.0;
        within +=
            on(weekday).map(|used| (used - own).powi(2)).sum::<f64>() / (days.len() as f64 - 7.0);
    }
    (days.len() >= 21 && between > WEEKLY * within + 1e-12 * mean * mean)
        .then(|| means.map(|it| it / mean))
}
