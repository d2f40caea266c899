;;; Prints each entry of compilation mode in the log that $LOG names: its type, a tab, and the
;;; four characters that it leads to. If there is no such file, it prints the log's row.
(require 'compile)

(defun word-at-entry (loc)
  (if (file-exists-p (caar (compilation--loc->file-struct loc)))
      (save-current-buffer
        (save-window-excursion
          (compile-goto-error)
          (buffer-substring (point) (min (line-end-position) (+ (point) 4)))))
    (buffer-substring (line-beginning-position) (line-end-position))))

(setq inhibit-message t)
(find-file (getenv "LOG"))
(compilation-mode)
(compilation--ensure-parse (point-max))
(while (not (eobp))
  (let* ((start (text-property-not-all (point) (line-end-position) 'compilation-message nil))
         (entry (and start (get-text-property start 'compilation-message))))
    (when entry
      (goto-char start)
      (princ (format "%s\t%s\n" (nth (compilation--message->type entry) '(info warning error))
                     (save-excursion (word-at-entry (compilation--message->loc entry)))))))
  (forward-line))
