//! Deep equality, behind `assert.deepEqual` and its kin and `util.isDeepStrictEqual`.

use boa_engine::builtins::typed_array::TypedArrayKind;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use indexmap::IndexSet;
use jsrun_host::bind::reflect::{self, Kind};
use jsrun_host::bind::{self};
use rustc_hash::FxBuildHasher;

/// What counts as equal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Equality {
    /// Primitives by `==`; classes and symbol keys do not matter.
    Loose,
    /// Primitives by `Object.is`, and classes must match.
    Strict,
    /// Strict, except that classes do not matter.
    Structural,
    /// Structural, except that the actual value may have more than is expected.
    Partial,
}

impl Equality {
    pub(crate) fn holds(
        self,
        actual: &JsValue,
        expected: &JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        let (actual_path, expected_path) = Default::default();
        Comparison { equality: self, context, actual_path, expected_path }.values(actual, expected)
    }
}

pub(super) struct Comparison<'a> {
    pub equality: Equality,
    pub context: &'a mut Context,
    /// The objects being compared on each side, outermost first.
    actual_path: IndexSet<JsObject, FxBuildHasher>,
    expected_path: IndexSet<JsObject, FxBuildHasher>,
}

impl Comparison<'_> {
    fn is_partial(&self) -> bool {
        self.equality == Equality::Partial
    }

    pub(super) fn sizes<T: Ord>(&self, actual: T, expected: T) -> bool {
        if self.is_partial() { actual >= expected } else { actual == expected }
    }

    pub(super) fn values(&mut self, actual: &JsValue, expected: &JsValue) -> JsResult<bool> {
        boa_engine::watch::count_work(10);
        if JsValue::same_value(actual, expected) {
            return Ok(true);
        }
        let container = |value: &JsValue| value.as_object().filter(|object| !object.is_callable());
        match (container(actual), container(expected)) {
            (Some(actual), Some(expected)) => self.containers(actual, expected),
            (None, None) if self.equality == Equality::Loose => {
                actual.equals(expected, self.context)
            }
            _ => Ok(false),
        }
    }

    fn containers(&mut self, actual: JsObject, expected: JsObject) -> JsResult<bool> {
        bind::descend(self.context)?;
        // Cycles are equal if they close at the same step.
        let actual_again = self.actual_path.contains(&actual);
        let expected_again = self.expected_path.contains(&expected);
        if actual_again || expected_again {
            return Ok(actual_again && expected_again);
        }
        self.actual_path.insert(actual.clone());
        self.expected_path.insert(expected.clone());
        let equal = self.objects(&actual, &expected);
        self.actual_path.pop();
        self.expected_path.pop();
        equal
    }

    fn objects(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let kind = apparent_kind(actual);
        let tag = actual.get(JsSymbol::to_string_tag(), self.context)?.as_string();
        Ok(kind == apparent_kind(expected)
            && tag == expected.get(JsSymbol::to_string_tag(), self.context)?.as_string()
            && (self.equality != Equality::Strict || self.same_class(actual, expected)?)
            && self.contents(kind, actual, expected)?
            && (tag != Some(js_string!("URL"))
                || self.field(actual, expected, js_string!("href"))?)
            && self.properties(kind, actual, expected)?)
    }

    fn same_class(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let [actual, expected] = [actual, expected].map(reflect::behind_proxies);
        let (ours, theirs) = match (actual.prototype(), expected.prototype()) {
            (Some(ours), Some(theirs)) if ours != theirs => (ours, theirs),
            (ours, theirs) => return Ok(ours == theirs),
        };
        let class = ours.get(js_string!("constructor"), self.context)?;
        Ok(!class.is_undefined() && class == theirs.get(js_string!("constructor"), self.context)?)
    }

    fn field(
        &mut self,
        actual: &JsObject,
        expected: &JsObject,
        key: impl Into<PropertyKey>,
    ) -> JsResult<bool> {
        let key = key.into();
        let actual = actual.get(key.clone(), self.context)?;
        let expected = expected.get(key, self.context)?;
        self.values(&actual, &expected)
    }

    /// Compares what the objects hold apart from their enumerable properties.
    fn contents(&mut self, kind: Kind, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        Ok(match kind {
            Kind::Array => {
                let mut length = |array: &JsObject| {
                    array.get(js_string!("length"), self.context)?.to_length(self.context)
                };
                let lengths = (length(actual)?, length(expected)?);
                self.sizes(lengths.0, lengths.1)
            }
            Kind::Date => JsValue::same_value(
                &reflect::time(actual, self.context)?,
                &reflect::time(expected, self.context)?,
            ),
            Kind::RegExp => {
                reflect::regexp_literal(actual, self.context)?
                    == reflect::regexp_literal(expected, self.context)?
                    && self.field(actual, expected, js_string!("lastIndex"))?
            }
            Kind::Boxed => reflect::unboxed(actual)
                .zip(reflect::unboxed(expected))
                .is_some_and(|(a, b)| JsValue::same_value(&a, &b)),
            Kind::TypedArray(
                TypedArrayKind::Float16 | TypedArrayKind::Float32 | TypedArrayKind::Float64,
            ) if self.equality == Equality::Loose => self.floats(actual, expected)?,
            Kind::TypedArray(_) | Kind::DataView | Kind::ArrayBuffer | Kind::SharedArrayBuffer => {
                let (actual, expected) = (self.bytes(kind, actual)?, self.bytes(kind, expected)?);
                let mut rest = actual.iter();
                actual == expected
                    || (self.is_partial()
                        && expected.iter().all(|byte| rest.any(|found| found == byte)))
            }
            Kind::Map | Kind::Set => self.collections(actual, expected)?,
            Kind::WeakMap | Kind::WeakSet | Kind::Promise => false,
            _ if reflect::is_error(actual, self.context) => self.errors(actual, expected)?,
            _ => !reflect::is_error(expected, self.context),
        })
    }

    fn bytes(&mut self, kind: Kind, object: &JsObject) -> JsResult<Vec<u8>> {
        let bytes = if matches!(kind, Kind::ArrayBuffer | Kind::SharedArrayBuffer) {
            reflect::with_bytes(object, <[u8]>::to_vec)
        } else {
            let (buffer, range) = reflect::viewed(object, self.context)?;
            reflect::with_bytes(&buffer, |bytes| bytes.get(range).unwrap_or_default().to_vec())
        };
        Ok(bytes.unwrap_or_default())
    }

    /// Loosely, floats compare as numbers and not as bits.
    fn floats(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let mut index = 0_u64;
        loop {
            let (ours, theirs) =
                (actual.get(index, self.context)?, expected.get(index, self.context)?);
            if ours.is_undefined() || !ours.strict_equals(&theirs) {
                return Ok(ours.is_undefined() && theirs.is_undefined());
            }
            index += 1;
        }
    }

    fn errors(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let cause = js_string!("cause");
        let mut has_cause = |error: &JsObject| error.has_own_property(cause.clone(), self.context);
        let causes = (has_cause(actual)?, has_cause(expected)?);
        if !self.sizes(causes.0, causes.1) {
            return Ok(false);
        }
        for key in [js_string!("message"), js_string!("name"), cause.clone(), js_string!("errors")]
        {
            let wanted = expected.get(key.clone(), self.context)?;
            let unspecified = wanted.is_undefined()
                || wanted.as_string().as_ref().is_some_and(JsString::is_empty);
            if !(self.is_partial() && unspecified || self.field(actual, expected, key)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn keys(&mut self, kind: Kind, object: &JsObject) -> JsResult<Vec<PropertyKey>> {
        let mut keys = match kind {
            Kind::TypedArray(_) => reflect::named_keys(object),
            _ => object.own_property_keys(self.context)?,
        };
        if self.equality == Equality::Loose {
            keys.retain(|key| !matches!(key, PropertyKey::Symbol(_)));
        }
        reflect::enumerable(object, keys, self.context)
    }

    fn properties(&mut self, kind: Kind, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let (ours, mut theirs) = (self.keys(kind, actual)?, self.keys(kind, expected)?);
        if !self.sizes(ours.len(), theirs.len()) {
            return Ok(false);
        }
        if self.is_partial() && kind == Kind::Array {
            let is_index = |key: &PropertyKey| matches!(key, PropertyKey::Index(_));
            let wanted: Vec<_> = theirs.extract_if(.., |key| is_index(key)).collect();
            if !self.in_order(actual, ours.iter().filter(|key| is_index(key)), expected, wanted)? {
                return Ok(false);
            }
        }
        for (position, key) in theirs.into_iter().enumerate() {
            let present = ours.get(position) == Some(&key)
                || reflect::is_enumerable(actual, &key, self.context)?;
            if !present || !self.field(actual, expected, key)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the expected elements come in the same order among the actual ones.
    fn in_order<'k>(
        &mut self,
        actual: &JsObject,
        mut present: impl Iterator<Item = &'k PropertyKey>,
        expected: &JsObject,
        wanted: Vec<PropertyKey>,
    ) -> JsResult<bool> {
        for index in wanted {
            let element = expected.get(index, self.context)?;
            loop {
                let Some(index) = present.next() else { return Ok(false) };
                let candidate = actual.get(index.clone(), self.context)?;
                if self.values(&candidate, &element)? {
                    break;
                }
            }
        }
        Ok(true)
    }
}

/// The kind as far as a script can tell.
fn apparent_kind(object: &JsObject) -> Kind {
    match Kind::of(object) {
        Kind::Proxy if reflect::behind_proxies(object).is_array() => Kind::Array,
        Kind::Proxy | Kind::Other => Kind::Plain,
        kind => kind,
    }
}
