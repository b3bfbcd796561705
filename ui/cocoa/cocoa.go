// Package cocoa calls macOS's Objective-C frameworks, with no cgo.
package cocoa
