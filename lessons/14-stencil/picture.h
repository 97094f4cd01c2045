// Draws layers of heat side by side, as an SVG file. There is no CUDA in here.
#include <stdbool.h>
#include <stdio.h>

// Returns NULL if the file cannot be written.
static FILE *open_picture(const char *path)
{
    FILE *svg = fopen(path, "w");
    if (svg)
        fputs("<svg xmlns='http://www.w3.org/2000/svg' width='640' height='236' "
              "viewBox='0 0 640 236' font-family='DejaVu Sans, Verdana, sans-serif' "
              "font-size='16' text-anchor='middle' fill='#22272e'>\n",
              svg);
    return svg;
}

// There is room for three panels, each of 25 x 25 cells.
static void draw_panel(FILE *svg, int panel, int steps, const float *heat, size_t side,
                       size_t pitch)
{
    fprintf(svg, "<text x='%d' y='226'>step %d</text>\n", 215 * panel + 105, steps);
    fprintf(svg, "<g transform='translate(%d 4) scale(8)' fill='#b45309'>\n",
            215 * panel + 5);
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++)
            fprintf(svg, "<path d='M%zu %zuh1v1h-1z' opacity='%.2f'/>\n", x, y,
                    0.05 + 0.95 * heat[y * pitch + x]);
    fputs("</g>\n", svg);
}

static bool close_picture(FILE *svg)
{
    fputs("</svg>\n", svg);
    return fclose(svg) == 0;
}
