/* An intrusive list: linking cannot fail, so nothing is lost for want of memory. */
#ifndef DIAG_BASE_LIST_H
#define DIAG_BASE_LIST_H

#include <stddef.h>

/* The first member of its item, so that a pointer to one is a pointer to the other. */
typedef struct diag_link {
    struct diag_link *previous, *next;
} diag_link;

/* All zeroes is empty. */
typedef struct diag_list {
    diag_link *first, *last;
    size_t count;
} diag_list;

#define DIAG_EACH(type, item, list) \
    for (type *item = (void *)(list).first; item; item = (void *)item->link.next)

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

/* Puts all of `front` before the first item of `list`. */
static inline void diag_list_prepend_all(diag_list *list, diag_list front) {
    if (!front.first)
        return;
    front.last->next = list->first;
    *(list->first ? &list->first->previous : &list->last) = front.last;
    list->first = front.first;
    list->count += front.count;
}

/* Removes and returns the first item, or NULL. */
static inline void *diag_list_take(diag_list *list) {
    diag_link *link = list->first;
    if (link)
        diag_list_remove(list, link);
    return link;
}

#endif
