// What each of a trial's numbers and buffers holds in this lab.
enum { PIXELS, EMPTY_FIRST };
enum { RGB, GREY };
