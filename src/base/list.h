/* A doubly linked list whose links are stored inside its items. Adding an item needs no memory, so
 * a failed allocation can never make the engine lose track of a report. */
#ifndef DIAG_BASE_LIST_H
#define DIAG_BASE_LIST_H

#include <stddef.h>

/* This must be the first member of an item, so that a pointer to the link also points to the
 * item. */
typedef struct diag_link {
    struct diag_link *previous, *next;
} diag_link;

/* A zeroed list is empty. */
typedef struct diag_list {
    diag_link *first, *last;
    size_t count;
} diag_list;

/* Loops over a list of items whose first member is called `link`. The body must not free `item` or
 * move it to another list. */
#define DIAG_EACH(type, item, list) \
    for (type *item = (void *)(list).first; item; item = (void *)item->link.next)

/* Returns the first item, or NULL if the list is empty. */
static inline void *diag_list_first(const diag_list *list) {
    return list->first;
}

static inline void diag_list_append(diag_list *list, diag_link *link) {
    *link = (diag_link){list->last, NULL};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
    list->count++;
}

static inline void diag_list_remove(diag_list *list, diag_link *link) {
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
    list->count--;
}

/* Moves all the items of `front` to the start of `list`, in their order. */
static inline void diag_list_prepend_all(diag_list *list, diag_list front) {
    if (!front.first)
        return;
    front.last->next = list->first;
    *(list->first ? &list->first->previous : &list->last) = front.last;
    list->first = front.first;
    list->count += front.count;
}

/* Removes and returns the first item. Returns NULL if the list is empty. */
static inline void *diag_list_take(diag_list *list) {
    diag_link *link = list->first;
    if (link)
        diag_list_remove(list, link);
    return link;
}

#endif
