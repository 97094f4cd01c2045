/**
 * ## Lab: share out a film
 *
 * A studio renders films on whatever GPUs a machine has, old and new together. Equal
 * shares would leave the fast ones waiting. Give each as many frames as its score
 * deserves.
 *
 * `make lab02` copies this file to `work/lab02.cu`. Edit that copy, and run
 * `make lab02 && ./lab02` to see your score. Allow about 45 minutes.
 *
 * `plan_shares` makes no CUDA call, so the checker can try it on made-up machines. It
 * sets all `count` elements of `shares`, for a film of 0 to 1,000,000 frames:
 *
 * - A device is usable if it is not prohibited, and its `capability` is at least
 *   `minimum`, which is also written as 86 for 8.6. Any other device gets 0 frames.
 * - A usable device gets `frames * score / total`, rounded down. The score is
 *   `device_score`, which needs 64 bits, and `total` is the sum of the usable devices'
 *   scores.
 * - The frames left over all go to the usable device with the highest score, the first
 *   among equals.
 * - It returns `false` if no device is usable, and otherwise `true`.
 *
 * So scores of 2, 5 and 3 share 19 frames as 3, 9 and 5, and the 2 left over make that
 * 3, 11 and 5.
 *
 * `render_film` makes that plan from the `device_facts` of the visible devices, of which
 * there is at least one, and returns what `plan_shares` did. It calls the studio's
 * `render` once for each device that has any frames, with that device current. Frames
 * count from 0, and go out in the order of the devices' numbers: here `render(0, 3)`,
 * `render(3, 11)` and `render(14, 5)`. The caller has buffers on its own current device,
 * so that must be current again when you return.
 */
#include "helper.h"

bool plan_shares(size_t *shares, const DeviceFacts *devices, int count, int minimum,
                 size_t frames)
{
    // TODO: add up the usable scores, share the frames, and place those left over
    (void)shares, (void)devices, (void)count, (void)minimum, (void)frames;
    return false;
}

bool render_film(size_t frames, int minimum, void (*render)(size_t first, size_t length))
{
    // TODO: gather the facts, plan, render on each device, and go back to the caller's
    (void)frames, (void)minimum, (void)render;
    return false;
}

/**
 * ::: hint
 * No share is known until the total is, so `plan_shares` needs two loops. Both must skip
 * the same devices.
 * :::
 *
 * ::: hint
 * Keep scores in `uint64_t`, and multiply before you divide. `best_device` knows nothing
 * of `minimum`: its winner may be a device that you must not use.
 * :::
 *
 * ::: hint
 * Ask `cudaGetDevice` before your first `cudaSetDevice`, and set that device again at the
 * end. It need not be device 0, nor the best. In between, keep `first` as a running sum
 * of the shares, and skip a share of 0.
 * :::
 */
