// Package localsocket connects two of one user's processes, by a path in a folder of that user's.
//
// On Unix the path is a socket. On Windows it is a small file that holds the name of a named pipe, since
// a pipe gives its caller's pid on every version. Either way, the file stays when its listener closes.
package localsocket
