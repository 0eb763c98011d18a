//! A request from options that come by name, as a table or another language gives them.

use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value};

use super::{Family, Request};
use crate::{BigUint, Error, Result};

impl Request {
    /// The request with these options, each under the name of its field. A modulus is a string of digits.
    pub fn with_options(family: Family, options: Map<String, Value>) -> Result<Self> {
        // One at a time, so that a fault has a name.
        for option in &options {
            let alone = Value::from_iter([(option.0.clone(), option.1.clone())]);
            Self::deserialize(alone)
                .map_err(|fault| Error::Input(format!("`{}`: {fault}", option.0)))?;
        }
        let request = Self::deserialize(Value::Object(options))
            .map_err(|fault| Error::Input(fault.to_string()))?;
        Ok(Self { family, ..request })
    }
}

pub(super) fn digits<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<BigUint>, D::Error> {
    let digits = Option::<String>::deserialize(deserializer)?;
    digits.map(|digits| digits.parse().map_err(de::Error::custom)).transpose()
}
