// A case for the AgentDeck board: an RP2040-Zero, a 0.96-inch OLED and four MX switches.
// It is one piece, open underneath, and prints face down with no supports. It has not been printed.
// All sizes are in millimetres. The parts' are typical ones, so measure yours.

// "case" is to be printed, "picture" shows it with its parts, and "checks" is for the tests.
show = "case"; // [case, picture, checks]

/* [Printing] */
// The play on each side of a part.
clearance = 0.2;
wall = 2;
face = 2;
// From the face to the desk.
height = 18;
corner = 4;
// The room between one part and the next.
gap = 4;

/* [OLED] */
oled_board = [27.3, 27.8, 1.2];
oled_glass = [26.7, 19.3, 1.5];
// What lights up, and how far its middle is behind that of the board.
oled_lit = [21.8, 10.9];
oled_lit_offset = 2;
oled_hole = 2;
oled_hole_pitch = [23.5, 23.8];
// The room under the board, for its parts and soldered wires.
oled_back = 4;

/* [RP2040-Zero] */
zero_board = [18, 23.5, 1];
// The chip, which is on the side with no socket.
zero_chip = [12, 15, 1.2];
// The socket's width, length and height, and how far it juts out over the board's edge.
usb_socket = [9, 7.4, 3.3];
usb_overhang = 1.3;
// The width and height of a cable's plug.
usb_plug = [12.5, 7];

/* [Switches] */
switch_hole = 14;
switch_pitch = 19.05;
// The thickness that a switch's clips grip.
switch_plate = 1.5;
// From the face to the ends of the pins.
switch_depth = 8.3;
keycap = 18;

/* [Hidden] */
$fn = 16;
hair = 0.02; // keeps two faces from touching

// The model has x to the right and y to the back, as the person sees it. z runs from the face down to the desk.
clip = 1.2; // the thickness of the clip behind the Zero
clip_length = 6; // enough to bend by its catch
catch = 0.4; // how far that reaches over the board
size = [
    2 * wall + 3 * gap + oled_board.x + 2 * switch_pitch,
    2 * wall + gap + max(oled_board.y + gap + wall + zero_board.y, 2 * switch_pitch + gap),
];
oled_at = [wall + gap + oled_board.x / 2, wall + gap + oled_board.y / 2];
oled_z = face + oled_glass.z + clearance;
zero_front = size.y - wall - clearance; // the edge with the socket
zero_rear = zero_front - zero_board.y;
zero_z = face + max(clip_length, zero_chip.z + 1);
usb_z = zero_z + zero_board.z + usb_socket.z / 2;
keys_at = [size.x - wall - gap - switch_pitch, max(oled_at.y, wall + gap + switch_pitch)];

assert(face >= switch_plate, "the face is thinner than a switch's plate");
assert(height >= 2 + max(switch_depth, oled_z + oled_board.z + oled_back, usb_z + usb_plug.y / 2), "the parts would touch the desk");
assert(usb_overhang - clearance >= 0.8, "the wall around the socket would be too thin to print");

// A box that is centred on a point in x and y, and starts at z.
module box(at, z, dimensions) translate([at.x - dimensions.x / 2, at.y - dimensions.y / 2, z]) cube(dimensions);

module at_corners(middle, pitch) for (x = [-1, 1], y = [-1, 1]) translate(middle + [x * pitch.x, y * pitch.y] / 2) children();

module at_switches() at_corners(keys_at, [switch_pitch, switch_pitch]) children();

module outline(inset) offset(r = max(corner - inset, hair)) translate([corner, corner]) square(size - [2 * corner, 2 * corner]);

// The OLED lies on four shoulders, with a peg through each hole.
module oled_pegs() at_corners(oled_at, oled_hole_pitch) {
    cylinder(d = oled_hole + 1.6, h = oled_z);
    cylinder(d = oled_hole - 2 * clearance, h = oled_z + oled_board.z + 1);
}

// The Zero lies on a ledge at each end, clear of the pads along its sides. Its socket goes through the wall, and a clip holds its rear.
module zero_seat() {
    ledge = 2;
    width = usb_socket.x;
    box([oled_at.x, size.y - (wall + ledge) / 2], 0, [width, wall + ledge, zero_z]);
    box([oled_at.x, zero_rear + 1 + ledge / 2], 0, [width, ledge, zero_z]);
    top = zero_z + zero_board.z;
    reach = catch + clearance;
    profile = [[-clip, 0], [0, 0], [0, top], [reach, top + reach], [0, top + 3 * reach], [-clip, top + 3 * reach]];
    translate([oled_at.x - width / 2, zero_rear - clearance, 0]) rotate([90, 0, 90]) linear_extrude(width) polygon(profile);
    // A stop at each rear corner takes the push of the plug, which would bend the clip.
    for (side = [-1, 1]) difference() {
        box([oled_at.x + side * (zero_board.x / 2 + clearance), zero_rear - clearance], 0, [2 * wall, 2 * wall, top]);
        box([oled_at.x, zero_front - zero_board.y / 2], zero_z, zero_board + [2 * clearance, 2 * clearance, 1]);
    }
}

module openings() {
    box(oled_at + [0, oled_lit_offset], -1, [oled_lit.x + 2, oled_lit.y + 2, face + 1 + hair]);
    at_switches() {
        box([0, 0], -1, [switch_hole + clearance / 2, switch_hole + clearance / 2, face + 2]);
        box([0, 0], switch_plate, [switch_hole + 2, switch_hole + 2, face]);
    }
    socket = [usb_socket.x + 2 * clearance, usb_socket.z + 2 * clearance];
    box([oled_at.x, size.y - wall / 2], usb_z - socket.y / 2, [socket.x, wall + 2 * hair, socket.y]);
    plug = usb_plug + [2, 2] * clearance;
    box([oled_at.x, zero_front + usb_overhang + wall], usb_z - plug.y / 2, [plug.x, 2 * wall, plug.y]);
}

module body() difference() {
    union() {
        difference() {
            linear_extrude(height) outline(0);
            translate([0, 0, face]) linear_extrude(height) outline(wall);
        }
        oled_pegs();
        zero_seat();
    }
    openings();
}

module oled() {
    color("royalblue") difference() {
        box(oled_at, oled_z + hair, oled_board);
        at_corners(oled_at, oled_hole_pitch) cylinder(d = oled_hole, h = height);
    }
    color("black") box(oled_at, oled_z - oled_glass.z + 2 * hair, oled_glass);
    color("dimgray") box(oled_at, oled_z + oled_board.z, [oled_hole_pitch.x - 2 * oled_hole, oled_board.y - 2, oled_back]);
}

module zero() {
    middle = [oled_at.x, zero_front - zero_board.y / 2];
    color("seagreen") box(middle, zero_z + hair, zero_board - [0, 0, hair]);
    color("black") box(middle, zero_z - zero_chip.z + 2 * hair, zero_chip);
    color("silver") box([oled_at.x, zero_front + usb_overhang - usb_socket.y / 2], zero_z + zero_board.z - hair, usb_socket);
}

module switches() at_switches() {
    color("dimgray") box([0, 0], -1, [switch_hole, switch_hole, switch_depth + 1]);
    color("dimgray") box([0, 0], -4 - hair, [switch_hole + 1.6, switch_hole + 1.6, 4]);
    color("ivory") translate([0, 0, -3]) mirror([0, 0, 1]) linear_extrude(7, scale = 0.75) square(keycap, center = true);
}

module plug() box([oled_at.x, zero_front + usb_overhang + hair + 10], usb_z - usb_plug.y / 2, [usb_plug.x, 20, usb_plug.y]);

// The line of sight to the pixels.
module sight() box(oled_at + [0, oled_lit_offset], -10, [oled_lit.x, oled_lit.y, 10 + face]);

module part(name) {
    if (name == "case") body();
    if (name == "oled") oled();
    if (name == "zero") zero();
    if (name == "switches") switches();
    if (name == "plug") plug();
    if (name == "sight") sight();
}

// Each check is what two things have in common, once the second is moved. The tests read check i between x = 200 i and 200 (i + 1).
// In place, nothing may touch. Pushed a millimetre, each part must meet the case, which shows that it is held there.
in_place = [
    for (name = ["oled", "zero", "switches", "plug", "sight"]) ["case", name, [0, 0, 0]],
    ["oled", "zero", [0, 0, 0]], ["oled", "switches", [0, 0, 0]], ["zero", "switches", [0, 0, 0]], ["sight", "switches", [0, 0, 0]],
];
pushed = [
    for (name = ["oled", "zero", "switches"], push = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]) ["case", name, push],
    ["case", "oled", [0, 0, -1]], ["case", "zero", [0, 0, -1]], ["case", "zero", [0, 0, 1]], ["case", "switches", [0, 0, 1]],
];
checks = concat(in_place, pushed);

module assembled() mirror([0, 0, 1]) {
    color("darkorange") render() body();
    oled();
    zero();
    switches();
    color("cyan") box(oled_at + [0, oled_lit_offset], face + hair, [oled_lit.x, oled_lit.y, clearance]);
}

if (show == "case") mirror([1, 0, 0]) body();
if (show == "picture") {
    translate([-size.x - 8, -size.y / 2, height]) assembled();
    translate([size.x + 8, -size.y / 2, 0]) rotate([0, 180, 0]) assembled();
}
if (show == "checks") for (i = [0:len(checks) - 1]) {
    echo(str(i < len(in_place) ? "clear " : "meets ", checks[i]));
    translate([200 * i + 50, 0, 0]) intersection() {
        part(checks[i][0]);
        translate(checks[i][2]) part(checks[i][1]);
    }
}
