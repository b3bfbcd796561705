// Package zone tells the time in the zone that the machine has now. Go reads the zone only once, and a laptop travels.
package zone

import "time"

// Now returns the present time in the present zone.
func Now() time.Time { return time.Now().In(current()) }
