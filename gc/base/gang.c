#include "gc/base/gang.h"

#define CLOSING_SPINS 2000

void gc_gang_init(gc_gang *gang)
{
    gc_lock_init(&gang->lock);
    gc_condition_init(&gang->opened);
    gc_condition_init(&gang->left);
}

static void *serve(void *argument)
{
    gc_gang *gang = argument;
    GC_LOCKED(&gang->lock);
    while (!gang->quitting) {
        if (gang->entered >= gang->places) {
            pthread_cond_wait(&gang->opened, &gang->lock);
            continue;
        }
        unsigned worker = ++gang->entered;
        gc_count(&gang->working, 1);
        pthread_mutex_unlock(&gang->lock);
        gang->job(gang->argument, worker);
        pthread_mutex_lock(&gang->lock);
        if (gc_count(&gang->working, -1) == 0)
            pthread_cond_signal(&gang->left);
    }
    return NULL;
}

bool gc_gang_open(gc_gang *gang, unsigned helpers, gc_job_fn *job, void *argument)
{
    GC_LOCKED(&gang->lock);
    if (gang->job != NULL)
        return false;
    while (gang->thread_count < helpers &&
           gc_thread_start(&gang->threads[gang->thread_count], "GC Helper", GC_USUAL_STACK, serve, gang))
        gang->thread_count++;
    gang->job = job;
    gang->argument = argument;
    gang->places = helpers;
    gang->entered = 0;
    pthread_cond_broadcast(&gang->opened);
    return true;
}

unsigned gc_gang_close(gc_gang *gang)
{
    for (int i = 0; i < CLOSING_SPINS && gc_peek(&gang->working) > 0; i++)
        gc_spin();
    GC_LOCKED(&gang->lock);
    gang->places = 0;
    while (gang->working > 0)
        pthread_cond_wait(&gang->left, &gang->lock);
    gang->job = NULL;
    return gang->entered;
}

void gc_gang_free(gc_gang *gang)
{
    pthread_mutex_lock(&gang->lock);
    gang->quitting = true;
    pthread_cond_broadcast(&gang->opened);
    pthread_mutex_unlock(&gang->lock);
    for (unsigned i = 0; i < gang->thread_count; i++)
        pthread_join(gang->threads[i], NULL);
}
