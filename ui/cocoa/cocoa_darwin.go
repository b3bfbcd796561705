package cocoa

import (
	"runtime"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Load makes the classes of one of the system's frameworks known.
func Load(framework string) error {
	_, err := purego.Dlopen("/System/Library/Frameworks/"+framework+".framework/"+framework, purego.RTLD_GLOBAL|purego.RTLD_LAZY)
	return err
}

// Class returns a class, to which messages can be sent.
func Class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

// Send sends a message, and returns the object that answers it.
func Send(to objc.ID, selector string, args ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), args...)
}

// String returns an NSString, which lasts until the end of [WithPool].
func String(text string) objc.ID { return Send(Class("NSString"), "stringWithUTF8String:", text) }

// Text returns what an NSString holds.
func Text(nsString objc.ID) string {
	return objc.Send[string](nsString, objc.RegisterName("UTF8String"))
}

// WithPool calls f, and then frees the objects that were made for it.
func WithPool(f func()) {
	runtime.LockOSThread() // a pool is its thread's
	defer runtime.UnlockOSThread()
	defer Send(Send(Class("NSAutoreleasePool"), "new"), "drain")
	f()
}
