//! `DisposableStack` and `AsyncDisposableStack`.

use boa_ast::declaration::Disposal;
use boa_gc::{Finalize, Trace};

use super::iterators::awaitable;
use super::resources::{Resource, Resources, Wait};
use crate::builtins::promise::ResolvingFunctions;
use crate::builtins::{
    BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject, Promise,
};
use crate::context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors};
use crate::object::builtins::JsPromise;
use crate::object::internal_methods::get_prototype_from_constructor;
use crate::property::Attribute;
use crate::realm::Realm;
use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue,
    NativeFunction, js_error, js_string, messages,
};

pub(crate) type DisposableStack = Stack<false>;
pub(crate) type AsyncDisposableStack = Stack<true>;

/// The resources, until they are disposed of or moved.
#[derive(Debug, Trace, Finalize)]
pub(crate) struct Stack<const ASYNC: bool>(Option<Vec<Resource>>);

impl<const ASYNC: bool> JsData for Stack<ASYNC> {}

impl<const ASYNC: bool> IntrinsicObject for Stack<ASYNC> {
    fn init(realm: &Realm) {
        let (name, symbol) = if ASYNC {
            (js_string!("disposeAsync"), JsSymbol::async_dispose())
        } else {
            (js_string!("dispose"), JsSymbol::dispose())
        };
        let body = if ASYNC { Self::dispose_async } else { Self::dispose };
        let dispose = BuiltInBuilder::callable(realm, body).name(name.clone()).build();
        let disposed = BuiltInBuilder::callable(realm, Self::disposed)
            .name(js_string!("get disposed"))
            .build();
        let hidden = Attribute::WRITABLE | Attribute::CONFIGURABLE;
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .method(Self::r#use, js_string!("use"), 1)
            .property(name, dispose.clone(), hidden)
            .method(Self::adopt, js_string!("adopt"), 2)
            .method(Self::defer, js_string!("defer"), 1)
            .method(Self::r#move, js_string!("move"), 0)
            .accessor(js_string!("disposed"), Some(disposed), None, Attribute::CONFIGURABLE)
            .property(symbol, dispose, hidden)
            .property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        Self::STANDARD_CONSTRUCTOR(intrinsics.constructors()).constructor()
    }
}

impl<const ASYNC: bool> BuiltInObject for Stack<ASYNC> {
    const NAME: JsString =
        if ASYNC { js_string!("AsyncDisposableStack") } else { js_string!("DisposableStack") };
}

impl<const ASYNC: bool> BuiltInConstructor for Stack<ASYNC> {
    const CONSTRUCTOR_ARGUMENTS: usize = 0;
    const PROTOTYPE_STORAGE_SLOTS: usize = 9;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor = if ASYNC {
        StandardConstructors::async_disposable_stack
    } else {
        StandardConstructors::disposable_stack
    };

    fn constructor(
        new_target: &JsValue,
        _: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        if new_target.is_undefined() {
            return Err(messages::requires_new(&Self::NAME));
        }
        let prototype =
            get_prototype_from_constructor(new_target, Self::STANDARD_CONSTRUCTOR, context)?;
        Ok(JsObject::new(context.root_shape(), prototype, Self(Some(Vec::new()))).upcast().into())
    }
}

impl<const ASYNC: bool> Stack<ASYNC> {
    fn method_name(method: &str) -> String {
        format!("{}.prototype.{method}", Self::NAME.display_lossy())
    }

    fn receiver(this: &JsValue, method: &str) -> JsResult<JsObject<Self>> {
        let stack = this.as_object().and_then(|object| object.downcast().ok());
        stack.ok_or_else(|| messages::incompatible(&Self::method_name(method), this))
    }

    /// The receiver of a method that needs the stack not to be disposed of.
    fn open(this: &JsValue, method: &str) -> JsResult<JsObject<Self>> {
        let stack = Self::receiver(this, method)?;
        if stack.borrow().data().0.is_none() {
            let (method, class) = (Self::method_name(method), Self::NAME.to_std_string_lossy());
            return Err(
                js_error!(ReferenceError: "Cannot call {} on an already-disposed {}", method, class),
            );
        }
        Ok(stack)
    }

    fn push(stack: &JsObject<Self>, resource: Option<Resource>) {
        if let Some(list) = &mut stack.borrow_mut().data_mut().0 {
            list.extend(resource);
        }
    }

    fn push_callback(
        stack: &JsObject<Self>,
        callback: &JsValue,
        arguments: Vec<JsValue>,
    ) -> JsResult<()> {
        let function = callback
            .as_callable()
            .ok_or_else(|| js_error!(TypeError: "{} is not a function", callback.describe()))?;
        let wait = if ASYNC { Wait::Result } else { Wait::Never };
        Self::push(
            stack,
            Some(Resource::Call { function, this: JsValue::undefined(), arguments, wait }),
        );
        Ok(())
    }

    /// Marks the stack disposed, and gives what it held.
    fn take(stack: &JsObject<Self>) -> Vec<Resource> {
        stack.borrow_mut().data_mut().0.take().unwrap_or_default()
    }

    fn disposed(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        Ok(Self::receiver(this, "disposed")?.borrow().data().0.is_none().into())
    }

    fn r#use(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (stack, value) = (Self::open(this, "use")?, args.get_or_undefined(0));
        let disposal = if ASYNC { Disposal::Async } else { Disposal::Sync };
        Self::push(&stack, Resource::of(value, disposal, context)?);
        Ok(value.clone())
    }

    fn adopt(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        let value = args.get_or_undefined(0);
        Self::push_callback(
            &Self::open(this, "adopt")?,
            args.get_or_undefined(1),
            vec![value.clone()],
        )?;
        Ok(value.clone())
    }

    fn defer(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        Self::push_callback(&Self::open(this, "defer")?, args.get_or_undefined(0), Vec::new())?;
        Ok(JsValue::undefined())
    }

    fn r#move(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let moved = Self(Some(Self::take(&Self::open(this, "move")?)));
        let prototype = Self::STANDARD_CONSTRUCTOR(context.intrinsics().constructors()).prototype();
        Ok(JsObject::new(context.root_shape(), prototype, moved).upcast().into())
    }

    fn dispose(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let resources = Resources::new(Self::take(&Self::receiver(this, "dispose")?), context);
        Resources::advance(&resources, context)?;
        let error = resources.borrow_mut().data_mut().error.take();
        error.map_or(Ok(JsValue::undefined()), Err)
    }

    fn dispose_async(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let list = match Self::receiver(this, "disposeAsync") {
            Ok(stack) => Self::take(&stack),
            Err(error) => return JsPromise::reject(error, context).map(Into::into),
        };
        let (promise, settle) = JsPromise::new_pending(context);
        AsyncDisposal { resources: Resources::new(list, context), settle }.run(context)?;
        Ok(promise.into())
    }
}

/// A running `disposeAsync`.
#[derive(Clone, Trace, Finalize)]
struct AsyncDisposal {
    resources: JsObject<Resources>,
    settle: ResolvingFunctions,
}

impl AsyncDisposal {
    fn run(&self, context: &mut Context) -> JsResult<JsValue> {
        while let Some(value) = Resources::advance(&self.resources, context)? {
            match awaitable(value, context) {
                Ok(promise) => return Ok(self.resume_after(&promise, context)),
                Err(error) => Resources::fail(&self.resources, error, context)?,
            }
        }
        let error = self.resources.borrow_mut().data_mut().error.take();
        match error {
            Some(error) => self.settle.reject.call(
                &JsValue::undefined(),
                &[error.into_opaque(context)?],
                context,
            ),
            None => self.settle.resolve.call(&JsValue::undefined(), &[], context),
        }
    }

    fn resume_after(&self, promise: &JsObject<Promise>, context: &mut Context) -> JsValue {
        type Step = fn(&JsValue, &[JsValue], &AsyncDisposal, &mut Context) -> JsResult<JsValue>;
        let steps: [Step; 2] = [
            |_, _, this, context| this.run(context),
            |_, args, this, context| {
                Resources::fail(
                    &this.resources,
                    JsError::from_opaque(args.get_or_undefined(0).clone()),
                    context,
                )?;
                this.run(context)
            },
        ];
        let [fulfilled, rejected] = steps.map(|step| {
            Some(
                NativeFunction::from_copy_closure_with_captures(step, self.clone())
                    .to_js_function(context.realm()),
            )
        });
        Promise::perform_promise_then(promise, fulfilled, rejected, None, context);
        JsValue::undefined()
    }
}
