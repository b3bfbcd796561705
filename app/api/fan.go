package api

import fans "agentdeck/app/fan"

// The methods of [fans.Registry], which describes them.
var (
	FanList    = Method[string, []fans.Fan]{"fan_list"}
	FanOpen    = Method[fans.Plan, fans.Fan]{"fan_open"}
	FanStart   = Method[fans.Start, None]{"fan_start"}
	FanRelease = Method[fans.Ref, fans.Fan]{"fan_release"}
	FanForget  = Method[fans.Ref, None]{"fan_forget"}
	FanNote    = Method[fans.Note, None]{"fan_note"}
	FanStop    = Method[fans.Ref, None]{"fan_stop"}
)
