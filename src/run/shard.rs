//! One count, divided among processes that share nothing.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::ledger::{Ledger, Recipe};
use super::seal::{seal, unseal};
use super::{Counts, Items};
use crate::{Error, Result};

const FORMAT: &str = "gridcount-shard";
/// How many missing shards a message lists.
const NAMED_MISSING: usize = 20;

/// Part `index` of `count`, from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count`.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        if index >= count {
            return Err(Error::Input("a shard is I/K, with I from 0 to K − 1, such as 0/8".into()));
        }
        Ok(Self { index, count })
    }

    /// The number of shards in all.
    pub fn count(self) -> usize {
        self.count
    }

    /// The indices of this shard's items. They are dealt in turn, as neighbours are alike in size.
    pub(super) fn items(self, items: &Items) -> Vec<usize> {
        let per_share = items.per_share();
        let shares = (self.index..items.shares()).step_by(self.count);
        shares
            .flat_map(|share| share * per_share..items.count().min((share + 1) * per_share))
            .collect()
    }

    /// The part of the work that falls to this shard, from 0 to 1.
    pub fn share_of(self, items: &Items) -> f64 {
        self.items(items).len() as f64 / items.count().max(1) as f64
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |(index, count): (&str, &str)| index.parse().ok().zip(count.parse().ok());
        let (index, count) = text.split_once('/').and_then(parse).unwrap_or((0, 0));
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// What one shard found. It displays as the line of JSON that [`merge`] reads.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShardResult {
    pub(super) shard: Shard,
    pub(super) recipe: Recipe,
    pub(super) ledger: Ledger,
}

impl fmt::Display for ShardResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&seal(FORMAT, self))
    }
}

impl ShardResult {
    /// Reads the results, one after another, in a file that messages will call `name`.
    pub fn parse_all(name: &str, file: &[u8]) -> Result<Vec<Self>> {
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        if text.trim().is_empty() {
            return Err(Error::Input(format!("{name} is damaged (it is empty)")));
        }
        let parse = |json: serde_json::Result<&RawValue>| {
            Self::parse(name, json.map_or(&text, RawValue::get))
        };
        serde_json::Deserializer::from_str(&text).into_iter().map(parse).collect()
    }

    fn parse(name: &str, json: &str) -> Result<Self> {
        let result: Self = unseal(FORMAT, json.as_bytes())
            .map_err(|fault| Error::Input(format!("{name} {fault}")))?;
        let Recipe { divisor, modulus, .. } = &result.recipe;
        if result.shard.index >= result.shard.count
            || *divisor == 0
            || *modulus == Some(Default::default())
        {
            return Err(Error::Input(format!("{name} is damaged (a number is out of range)")));
        }
        Ok(result)
    }
}

/// The total of a set of shards.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Merged {
    /// The answer.
    pub counts: Counts,
    /// The problem, as the shards describe it.
    pub problem: Value,
    /// The counts are modulo this.
    pub modulus: Option<BigUint>,
    /// The method that they used.
    pub method: String,
}

/// Adds up named results, which must be all the shards of one count, once each.
pub fn merge(results: &[(String, ShardResult)]) -> Result<Merged> {
    // The odd one out is named, even if it comes first.
    let belong =
        |a: &ShardResult, b: &ShardResult| a.recipe == b.recipe && a.shard.count == b.shard.count;
    let allies =
        |(_, a): &&(String, ShardResult)| results.iter().filter(|(_, b)| belong(a, b)).count();
    let Some((model_name, model)) = results.iter().take(3).rev().max_by_key(allies) else {
        return Err(Error::Input("there are no shards to merge".into()));
    };
    let mut names = std::collections::BTreeMap::new();
    let mut ledger = Ledger::default();
    let mut faults = Vec::new();
    for (name, result) in results {
        let shard = result.shard;
        if (&result.recipe.problem, &result.recipe.modulus)
            != (&model.recipe.problem, &model.recipe.modulus)
        {
            faults.push(format!("{name} (shard {shard}) is of another problem than {model_name}"));
        } else if !belong(result, model) {
            faults.push(format!(
                "{name} (shard {shard}) divides the work in another way than {model_name}"
            ));
        } else if let Some(twin) = names.insert(shard.index, name) {
            faults.push(format!("shard {shard} is doubled: {twin} and {name}"));
        }
        ledger.absorb(&result.ledger);
    }
    let count = model.shard.count;
    let missing = (0..count).filter(|index| !names.contains_key(index)).take(NAMED_MISSING);
    faults.extend(missing.map(|index| format!("shard {index}/{count} is missing")));
    if count - names.len() > NAMED_MISSING {
        faults.push(format!("{} more are missing", count - names.len() - NAMED_MISSING));
    }
    if !faults.is_empty() {
        return Err(Error::Input(faults.join("; ")));
    }
    let Recipe { problem, method, modulus, .. } = model.recipe.clone();
    let modulus = modulus.map(|modulus| modulus.0);
    Ok(Merged { counts: ledger.answer(&model.recipe)?, problem, modulus, method })
}
