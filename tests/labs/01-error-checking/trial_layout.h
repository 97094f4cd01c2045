// What each of a trial's numbers and buffers holds in this lab. A trial is a call with
// the given trouble, if there is any, and then a good call.
enum { TROUBLE, THREADS, TROUBLED_RESULT, TROUBLED_REPORTS, GOOD_RESULT, LEFT_BEHIND };
enum { CODES, LEVELS, SOUND };

typedef enum { NO_TROUBLE, HUGE_SOUND, HUGE_TUNE, HUGE_BLOCK, WILD_TABLE } Trouble;
