;;; Drives hlolsp, which $SERVER names, from eglot.  -*- lexical-binding: t; coding: utf-8 -*-
;;; editors.py describes the files.
(package-initialize)
(require 'eglot)
(require 'ert)

(define-derived-mode hlo-mode prog-mode "HLO")
(add-to-list 'auto-mode-alist '("\\.hlo\\'" . hlo-mode))
(add-to-list 'eglot-server-programs (list 'hlo-mode (getenv "SERVER")))

(defun hlo-wait-for (what condition)
  "Run what an idle Emacs would until CONDITION holds, and return its value."
  (eglot--signal-textDocument/didChange)
  (with-timeout (20 (error "Timed out waiting for %s: %S" what (flymake-diagnostics)))
    (while (not (funcall condition))
      (flymake-start)
      (accept-process-output nil 0.05))
    (funcall condition)))

(defun hlo-open (name)
  (find-file name)
  (unless (eglot-current-server)
    (apply #'eglot--connect (eglot--guess-contact))))

(defun hlo-see-error (word)
  "Wait until the one diagnostic underlines WORD, go there, and return its text."
  (let ((found (hlo-wait-for
                word
                (lambda ()
                  (pcase (flymake-diagnostics)
                    (`(,one) (and (equal word (buffer-substring (flymake-diagnostic-beg one)
                                                                (flymake-diagnostic-end one)))
                                  one)))))))
    (goto-char (flymake-diagnostic-beg found))
    (flymake-diagnostic-text found)))

(defun hlo-see-no-error ()
  (hlo-wait-for "the error to clear" (lambda () (null (flymake-diagnostics)))))

(defun hlo-fix (&optional indent)
  "Open the menu of code actions, type INDENT at the start of the line, and choose the first."
  (let ((last-nonmenu-event ?x)
        (completing-read-function
         (lambda (_prompt items &rest _)
           (when indent
             (beginning-of-line)
             (insert indent))
           (caar items))))
    (eglot-code-actions (point) (1+ (point)) nil t)))

(defun hlo-type (text)
  (goto-char (point-max))
  (insert text "\n"))

(defun hlo-last-line ()
  (car (last (split-string (buffer-substring-no-properties (point-min) (point-max)) "\n" t))))

(ert-deftest a-typed-error-is-shown-fixed-and-cleared ()
  (hlo-open "typed.hlo")
  (should (string-search "unused parameter" (hlo-see-error "%a")))
  (hlo-type "%b = negate(%a), metadata=\"é📦東\", sharidng={x}")
  (should (string-search "did you mean 'sharding'" (hlo-see-error "sharidng")))
  (hlo-fix)
  (should (equal (hlo-last-line) "%b = negate(%a), metadata=\"é📦東\", sharding={x}"))
  (hlo-see-no-error)
  ;; eglot has no relatedInformation, so a label is in the message.
  (hlo-type "%b = negate(%a)")
  (should (string-search "typed.hlo:2:1: first defined here" (hlo-see-error "%b"))))

(ert-deftest a-stale-fix-is-refused ()
  (hlo-open "saved.hlo")
  (hlo-see-error "negat")
  (should (string-search "require version" (format "%S" (should-error (hlo-fix "  ")))))
  (should (equal (hlo-last-line) "  %b = negat(%a)")))

(ert-deftest an-error-in-an-included-file-is-at-the-include ()
  (hlo-open "includer.hlo")
  (should (string-search "saved.hlo:2:6: unknown operation 'negat'"
                         (hlo-see-error "\"saved.hlo\""))))

(ert-run-tests-batch-and-exit)
