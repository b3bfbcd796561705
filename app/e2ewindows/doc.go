// Package e2ewindows tests the Windows build on a Windows desktop. make e2e-windows gives it one, under Wine.
package e2ewindows
