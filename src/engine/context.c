/* Context frames, such as "while running pass 'cse'". The engine keeps a stack of them, and each
 * report gets a note for every frame that is on the stack when the report is begun.
 *
 * A frame's text is copied into the engine. So a frame that a longjmp has skipped does not point
 * into a stack frame that no longer exists. */
#include "engine/engine.h"

typedef struct context_frame {
    diag_loc loc;
    size_t start, size; /* the frame's part of `engine->frame_text` */
} context_frame;

static diag_slice frame_text(const diag_engine *engine, const context_frame *frame) {
    return (diag_slice){diag_text_slice(&engine->frame_text).bytes + frame->start, frame->size};
}

/* Pushes a frame with the text "ACTION 'NAME'", or only ACTION if `name` is NULL. Returns the
 * number of frames below it, which is the mark for diag_context_leave. If allocation fails, no
 * frame is pushed, and the mark is still valid. */
static size_t enter_frame(diag_engine *engine, diag_loc loc, diag_slice action, const char *name,
                          size_t name_size) {
    size_t mark = engine->frames.count;
    diag_text *text = &engine->frame_text;
    context_frame *frame = diag_array_push(&engine->heap, &engine->frames,
                                           &(context_frame){loc, text->size, 0}, sizeof *frame);
    if (!frame)
        return mark;
    diag_put(text, action);
    if (name) {
        DIAG_PUT(text, " '");
        diag_text_append(text, name, name_size);
        DIAG_PUT(text, "'");
    }
    frame->size = text->size - frame->start;
    return mark;
}

size_t diag_context_enter_n(diag_engine *engine, diag_loc loc, const char *action, const char *name,
                            size_t name_size) {
    return engine ? enter_frame(engine, loc, diag_string(action), name, name_size) : 0;
}

size_t diag_context_enter(diag_engine *engine, diag_loc loc, const char *action, const char *name) {
    return diag_context_enter_n(engine, loc, action, name, diag_string(name).size);
}

void diag_context_leave(diag_engine *engine, size_t mark) {
    if (!engine || mark >= engine->frames.count)
        return;
    engine->frame_text.size = ((const context_frame *)engine->frames.items)[mark].start;
    engine->frames.count = mark;
}

/* If there are more than DIAG_MAX_STEPS frames, those in the middle are skipped, and the last frame
 * of the outer half records the size of that gap. diag_add_context puts each frame in front of the
 * earlier ones, so the report lists the innermost first. */
void diag_add_frames(const diag_engine *engine, diag_report *root) {
    const context_frame *frames = engine->frames.items;
    root->omitted_frames = engine->frames.count - diag_min(engine->frames.count, DIAG_MAX_STEPS);
    for (size_t i = 0; i < engine->frames.count; i++) {
        size_t gap = i + 1 == DIAG_MAX_STEPS / 2 ? root->omitted_frames : 0;
        diag_add_context(root, frames[i].loc, frame_text(engine, &frames[i]), gap);
        i += gap;
    }
}

void diag_copy_frames(diag_engine *into, const diag_engine *from) {
    const context_frame *frames = from->frames.items;
    for (size_t i = 0; i < from->frames.count; i++)
        enter_frame(into, frames[i].loc, frame_text(from, &frames[i]), NULL, 0);
}

void diag_free_frames(diag_engine *engine) {
    diag_array_free(&engine->heap, &engine->frames, sizeof(context_frame));
    diag_text_free(&engine->frame_text);
}
