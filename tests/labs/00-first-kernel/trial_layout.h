// What each of a trial's numbers and buffers holds in this lab.
enum { PIXELS, EMPTY_FIRST, LEAKED };
enum { RGB, GREY };
